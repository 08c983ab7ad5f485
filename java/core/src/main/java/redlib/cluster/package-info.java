/**
 * What a job started from Python does on any cluster. An adapter supplies {@link redlib.cluster.Storage} and a shuffle
 * of byte strings.
 *
 * <p>A map task is a {@link redlib.cluster.CompiledTask} or a Python process, and writes to a
 * {@link redlib.cluster.Shuffle}. A reduce task is a {@link redlib.cluster.Merger}, whose blocks the caller reads
 * with {@code redlib.engines.cluster.gather}. None of these formats outlives a job.
 */
package redlib.cluster;
