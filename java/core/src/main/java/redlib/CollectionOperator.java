package redlib;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/**
 * The one implementation behind the set, list and collection families. Items are compared as {@link Keys}, and every
 * operation takes time in proportion to the items it is given.
 *
 * @param <C> the collections
 */
public abstract class CollectionOperator<C> extends Operator<C, CollectionOperator.State> {
    private final Operation operation;
    private final Shape shape;

    CollectionOperator(Operation operation, Shape shape) {
        super(shape == Shape.SET && operation != Operation.DIFFERENCE ? Traits.NONE : Traits.ORDERED);
        this.operation = operation;
        this.shape = shape;
    }

    enum Operation { UNION, INTERSECTION, DIFFERENCE, JOIN }

    enum Shape { SET, LIST, COLLECTION }

    /** The items from which the result is drawn, and those that decide which of them stay. */
    public static final class State {
        /** All items for a union or a join; otherwise the first collection's, and null until there is one. */
        private Collection<Object> items;
        /** The items found in every later collection, for an intersection, or in any, for a difference. */
        private KeySet later;

        private State() {}
    }

    @Override
    public final State start() {
        State state = new State();
        state.items = gathers() ? newItems() : null;
        state.later = operation == Operation.DIFFERENCE ? new KeySet() : null;
        return state;
    }

    private boolean gathers() {
        return operation == Operation.UNION || operation == Operation.JOIN;
    }

    private Collection<Object> newItems() {
        return shape == Shape.SET || operation == Operation.UNION ? new KeySet() : new ArrayList<>();
    }

    @Override
    final void check(State state, Object value) {
        if (!(value instanceof Collection || value instanceof Tuple) || shape == Shape.LIST && value instanceof Set) {
            throw new WrongValueException(this, shape == Shape.LIST ? "a list" : "a collection", value);
        }
    }

    @Override
    final State addChecked(State state, Object value) {
        Iterable<?> items = (Iterable<?>) value;
        if (state.items == null || gathers()) {
            state.items = state.items == null ? newItems() : state.items;
            for (Object item : items) {
                addCopy(state.items, item);
            }
        } else {
            KeySet later = operation == Operation.DIFFERENCE ? state.later : new KeySet();
            for (Object item : items) {
                if (later == state.later || state.later == null || state.later.contains(item)) {
                    later.add(item);
                }
            }
            state.later = later;
        }
        return state;
    }

    private static void addCopy(Collection<Object> items, Object item) {
        items.add(items instanceof KeySet ? item : Copies.of(item));
    }

    @Override
    public final State merge(State first, State second) {
        if (second.items != null) {
            addChecked(first, second.items);
        }
        return second.later == null || second.items == null ? first : addChecked(first, second.later);
    }

    @Override
    @SuppressWarnings("unchecked")
    public final C finish(State state) {
        if (state.items == null) {
            throw new EmptyException(this);
        }
        Collection<Object> result = shape == Shape.SET ? new KeySet() : new ArrayList<>();
        for (Object item : state.items) {
            if (state.later == null || state.later.contains(item) == (operation == Operation.INTERSECTION)) {
                addCopy(result, item);
            }
        }
        return (C) result;
    }

    @Override
    public final Object save(State state) {
        if (state.items == null) {
            return null;
        }
        if (operation == Operation.DIFFERENCE) {
            return List.of(state.items, state.later);
        }
        return operation == Operation.UNION && shape == Shape.SET ? state.items : finish(state);
    }

    @Override
    public final State load(Object saved) {
        State state = start();
        if (saved == null && !gathers()) {
            return state;
        }
        Class<?> type = shape == Shape.SET ? Set.class : List.class;
        if (operation != Operation.DIFFERENCE) {
            return addChecked(state, Forms.as(type, saved));
        }
        List<?> form = Forms.list(saved, 2, 2);
        return addChecked(addChecked(state, Forms.as(type, form.get(0))), Forms.as(Set.class, form.get(1)));
    }
}
