package redlib;

import java.util.DoubleSummaryStatistics;
import java.util.IntSummaryStatistics;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** The JDK's classes that values are gathered in, and that have no {@code clone} and no {@code equals}. */
final class Tallies {
    private static final Map<Class<?>, UnaryOperator<Object>> COPIERS = Map.ofEntries(
            copier(StringBuilder.class, StringBuilder::new, StringBuilder::append),
            copier(StringBuffer.class, StringBuffer::new, StringBuffer::append),
            copier(AtomicInteger.class, AtomicInteger::new, (copy, value) -> copy.set(value.get())),
            copier(AtomicLong.class, AtomicLong::new, (copy, value) -> copy.set(value.get())),
            copier(LongAdder.class, LongAdder::new, (copy, value) -> copy.add(value.sum())),
            copier(DoubleAdder.class, DoubleAdder::new, (copy, value) -> copy.add(value.sum())),
            copier(IntSummaryStatistics.class, IntSummaryStatistics::new, IntSummaryStatistics::combine),
            copier(LongSummaryStatistics.class, LongSummaryStatistics::new, LongSummaryStatistics::combine),
            copier(DoubleSummaryStatistics.class, DoubleSummaryStatistics::new, DoubleSummaryStatistics::combine));

    private Tallies() {}

    static boolean includes(Object value) {
        return value != null && COPIERS.containsKey(value.getClass());
    }

    static Object copy(Object value) {
        return COPIERS.get(value.getClass()).apply(value);
    }

    private static <T> Map.Entry<Class<?>, UnaryOperator<Object>> copier(
            Class<T> type, Supplier<T> empty, BiConsumer<T, T> fill) {
        return Map.entry(type, value -> {
            T copy = empty.get();
            fill.accept(copy, type.cast(value));
            return copy;
        });
    }
}
