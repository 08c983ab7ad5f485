/**
 * Runs {@code redlib.cluster} on Spark, for Python's {@code redlib.engines.spark}. Java programs have no use for it.
 *
 * <p>Only byte arrays reach the driver or a shuffle, so a session that is already running needs none of these classes
 * on its driver's class path.
 */
package redlib.spark;
