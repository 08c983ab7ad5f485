/**
 * The Java half of Python's {@code engine="hadoop"}. It is no API: Python compiles these sources against the Hadoop in
 * use, and runs {@link redlib.hadoop.engine.Driver} as a child process.
 *
 * <p>Tasks are written to the {@code mapred} API, which is the only one that Streaming has.
 */
package redlib.hadoop.engine;
