/**
 * What compiled mappers call: Python's values and operations, on one thread's {@link redlib.runtime.Memory}.
 *
 * <p>Each operation gives Python's result or throws, and a throw hands the record back to Python. This package serves
 * generated code and changes with the compiler.
 */
package redlib.runtime;
