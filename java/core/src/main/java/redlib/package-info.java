/**
 * Composable reductions that give the same answer however the work is split.
 *
 * <p>Build one from the catalogue, such as {@code new MapUnion<>(new DoubleAverage())}, or write a
 * {@link redlib.Reduction} or an {@link redlib.Aggregation}. Run it through the methods of {@link redlib.Fold}, or let
 * threads share it as a {@link redlib.Reducible}.
 */
package redlib;
