package ocl;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;

/** OCL's iterations. */
public final class Iterations {
    private record Keyed<T>(Object key, T item) {}

    private Iterations() {}

    /** Is false if the body is false of any item, even if it is null or invalid of others. */
    public static <T> Boolean forAll(Collection<T> items, Function<T, Boolean> body) {
        return quantify(items, body, false);
    }

    /** Is true if the body is true of any item, even if it is null or invalid of others. */
    public static <T> Boolean exists(Collection<T> items, Function<T, Boolean> body) {
        return quantify(items, body, true);
    }

    private static <T> Boolean quantify(Collection<T> items, Function<T, Boolean> body, boolean deciding) {
        InvalidValueException failure = null;
        Boolean result = !deciding;
        for (T item : items) {
            try {
                Boolean value = body.apply(item);
                if (value == null) {
                    result = null;
                } else if (value == deciding) {
                    return value;
                }
            } catch (InvalidValueException invalid) {
                failure = invalid;
            }
        }
        if (failure != null) {
            throw failure;
        }
        return result;
    }

    /** Returns the items of which the body is true. */
    public static <T> Collection<T> select(Collection<T> items, Predicate<T> body) {
        return Items.of(Items.view(items).kind, items.stream().filter(body).toList());
    }

    /** Returns the values of the body, as a Sequence if the items have an order and else as a Bag. */
    public static <T, R> Collection<R> collect(Collection<T> items, Function<T, R> body) {
        return Items.of(Kind.of(Items.view(items).kind.isOrdered(), false), items.stream().map(body).toList());
    }

    /** Returns whether the body has a different value for each item. */
    public static <T> boolean isUnique(Collection<T> items, Function<T, ?> body) {
        return Items.of(Kind.SET, items.stream().map(body).toList()).size() == items.size();
    }

    /** Returns the items and all that the body leads to from them, each before its successors. */
    public static <T> Collection<T> closure(Collection<T> items, Function<T, ?> body) {
        Items<T> reached = new Items<>(Kind.of(Items.view(items).kind.isOrdered(), true));
        Deque<List<T>> pending = new ArrayDeque<>();
        pending.push(new ArrayList<>(OclCollections.reverse(items)));
        while (!pending.isEmpty()) {
            List<T> siblings = pending.peek();
            if (siblings.isEmpty()) {
                pending.pop();
                continue;
            }
            T next = siblings.remove(siblings.size() - 1);
            if (reached.append(next)) {
                pending.push(new ArrayList<>(OclCollections.reverse(successors(OclCollections.single(Kind.SEQUENCE, next), body))));
            }
        }
        return reached;
    }

    /** Does as {@link #closure} does, but holds an item only if the body leads to it. */
    public static <T> Collection<T> closureBeyond(Collection<T> items, Function<T, ?> body) {
        return closure(successors(items, body), body);
    }

    private static <T> Collection<T> successors(Collection<T> items, Function<T, ?> body) {
        return select(OclCollections.<T>flatten(collect(items, body)), item -> item != null);
    }

    /** Orders items by the values of the body. Items with equal values keep their order. */
    public static <T> Collection<T> sortedBy(Collection<T> items, Function<T, ?> body) {
        List<Keyed<T>> keyed = new ArrayList<>();
        items.forEach(item -> keyed.add(new Keyed<>(Ocl.defined(body.apply(item)), item)));
        keyed.sort((a, b) -> Ocl.compare(a.key(), b.key()));
        return Items.of(Kind.of(true, Items.view(items).kind.isUnique()), keyed.stream().map(Keyed::item).toList());
    }

    /** Folds the items into one value. */
    public static <T, R> R iterate(Collection<T> items, R first, BiFunction<T, R, R> body) {
        R accumulator = first;
        for (T item : items) {
            accumulator = body.apply(item, accumulator);
        }
        return accumulator;
    }
}
