package redlib.kernel;

import redlib.Aggregation;
import redlib.Count;
import redlib.Each;
import redlib.MapUnion;
import redlib.Numeric;
import redlib.Ranking;
import redlib.SetUnion;
import redlib.SkipNone;
import redlib.Together;

/** Which {@link Store} holds which values of which reduction. */
enum StoreKind {
    MAP, SET, PARTS, COUNT, INTEGER_SUM, FLOAT_SUM, LANE_SUM, INTEGER_EXTREME, FLOAT_EXTREME, RANK, BOXED;

    static StoreKind of(Aggregation<?, ?, ?> outer, Vector values) {
        Aggregation<?, ?, ?> reduction = withoutSkipNone(outer);
        if (values instanceof ObjectVector && (reduction != outer || !(reduction instanceof Together))) {
            return BOXED;
        }
        if (reduction instanceof MapUnion) {
            return values instanceof PairVector ? MAP : BOXED;
        }
        if (reduction instanceof Together || reduction instanceof Each && values instanceof TupleVector) {
            return PARTS;
        }
        if (reduction instanceof SetUnion && values instanceof MemberVector) {
            return SET;
        }
        if (reduction instanceof Count) {
            return COUNT;
        }
        if (reduction instanceof Ranking || values instanceof TupleVector && reduction instanceof Numeric) {
            return RankStore.takes(reduction, values) ? RANK : BOXED;
        }
        return reduction instanceof Numeric ? ofNumbers((Numeric<?>) reduction, values) : BOXED;
    }

    private static StoreKind ofNumbers(Numeric<?> reduction, Vector values) {
        boolean takesFloats = reduction.kind().isFloat() || reduction.kind() == Numeric.Kind.ANY;
        boolean ints = values instanceof LongVector && (takesFloats || reduction.kind().isInteger());
        if (!ints && !(values instanceof DoubleVector && takesFloats)) {
            return BOXED;
        }
        switch (reduction.operation()) {
            case SUM:
            case AVERAGE:
                return ints ? INTEGER_SUM : FLOAT_SUM;
            case MINIMUM:
            case MAXIMUM:
                return ints ? INTEGER_EXTREME : FLOAT_EXTREME;
            default:
                return BOXED;
        }
    }

    Store create(Column column) {
        Aggregation<?, ?, ?> reduction = withoutSkipNone(column.reduction);
        switch (this) {
            case MAP:
                return new MapStore(column, ((MapUnion<?, ?, ?>) reduction).inner());
            case SET:
                return new SetStore(column);
            case PARTS:
                return reduction instanceof Each
                    ? new PartsStore(column, ((Each) reduction).parts(), null)
                    : new PartsStore(column, ((Together<?>) reduction).parts().values(),
                        ((Together<?>) reduction).parts().keySet());
            case COUNT:
                return new CountStore(column);
            case INTEGER_SUM:
                return new IntegerSumStore(column, (Numeric<?>) reduction);
            case FLOAT_SUM:
                return new FloatSumStore(column, (Numeric<?>) reduction);
            case LANE_SUM:
                return new LaneSumStore(column, (Numeric<?>) reduction);
            case INTEGER_EXTREME:
            case FLOAT_EXTREME:
                return new ExtremeStore(column, (Numeric<?>) reduction, this == FLOAT_EXTREME);
            case RANK:
                return new RankStore(column, reduction);
            default:
                return new BoxedStore(column);
        }
    }

    /** Only a boxed vector can hold None, and {@code SkipNone} has its inner reduction's saved form. */
    private static Aggregation<?, ?, ?> withoutSkipNone(Aggregation<?, ?, ?> reduction) {
        return reduction instanceof SkipNone ? withoutSkipNone(((SkipNone<?, ?>) reduction).inner()) : reduction;
    }
}
