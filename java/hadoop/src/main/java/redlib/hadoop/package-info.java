/**
 * RedLib's reductions as the combiner and the reducer of a Hadoop job. Start at
 * {@link redlib.hadoop.HadoopReductions}, or for Streaming at {@link redlib.hadoop.StreamingReducer}.
 */
package redlib.hadoop;
