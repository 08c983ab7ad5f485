/**
 * Runs compiled mappers, on local threads and in cluster tasks alike.
 *
 * <p>Work moves a batch at a time: a {@link redlib.kernel.Reader} cuts bytes into records, the generated
 * {@link redlib.kernel.Mapper} writes what it yields into vectors, and a {@link redlib.kernel.Table} folds those into
 * columns of state. This package serves the engines and changes with them.
 */
package redlib.kernel;
