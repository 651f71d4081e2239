package ocl;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;

/** OCL's operations on collections. None changes its arguments, and positions count from 1. */
public final class OclCollections {
    private static final long MAX_RANGE = 10_000_000;

    private OclCollections() {}

    /** Makes a collection. */
    @SafeVarargs
    public static <T> Collection<T> of(Kind kind, T... values) {
        Items<T> items = new Items<>(kind);
        for (T value : values) {
            items.append(value);
        }
        return items;
    }

    /** Makes a collection of one value, which may be null. */
    public static <T> Collection<T> single(Kind kind, T value) {
        return Items.of(kind, Collections.singletonList(value));
    }

    /** Returns the Set of one value, which is empty if that is null. */
    public static <T> Collection<T> asSet(T value) {
        return value == null ? new Items<>(Kind.SET) : Items.of(Kind.SET, List.of(value));
    }

    /** Returns the Sequence of the integers from first to last. */
    public static Collection<Long> range(long first, long last) {
        if ((double) last - first > MAX_RANGE) {
            throw new IllegalArgumentException("a range has more than " + MAX_RANGE + " elements");
        }
        Items<Long> items = new Items<>(Kind.SEQUENCE);
        for (long i = 0; first <= last && i <= last - first; i++) {
            items.append(first + i);
        }
        return items;
    }

    /** Copies a collection into one of a kind. Null has no elements. */
    public static <T> Collection<T> convert(Kind kind, Collection<T> items) {
        return items == null ? new Items<>(kind) : Items.of(kind, items);
    }

    /** Copies a collection, which may be a view of a feature. */
    public static <T> Collection<T> copy(Collection<T> items) {
        return items == null ? null : Items.of(Items.view(items).kind, items);
    }

    /** Returns the items of a, then those of b, as a collection of a kind. */
    public static <T> Collection<T> union(Kind kind, Collection<T> a, Collection<T> b) {
        Items<T> both = Items.of(kind, a);
        b.forEach(both::append);
        return both;
    }

    /** Returns the union of two collections whose kinds only the run can tell. */
    public static <T> Collection<T> merge(Collection<T> a, Collection<T> b) {
        Kind first = Items.view(a).kind;
        Kind second = Items.view(b).kind;
        return union(first == second || first.isUnique() && second.isUnique() ? first : Kind.BAG, a, b);
    }

    /** Returns the items of a, then those of b, as a collection of the kind of a. */
    public static <T> Collection<T> includingAll(Collection<T> a, Collection<T> b) {
        return union(Items.view(a).kind, a, b);
    }

    /** Returns the items of a that pair off with one of b. */
    public static <T> Collection<T> intersection(Collection<T> a, Collection<?> b) {
        Items<T> common = new Items<>(Kind.of(false, Items.view(a).kind.isUnique() || Items.view(b).kind.isUnique()));
        for (T item : a) {
            if (common.count(item) < count(b, item)) {
                common.append(item);
            }
        }
        return common;
    }

    /** Returns the items that only one of two sets holds. */
    public static <T> Collection<T> symmetricDifference(Collection<T> a, Collection<T> b) {
        return union(Kind.SET, Iterations.select(a, item -> !b.contains(item)), Iterations.select(b, item -> !a.contains(item)));
    }

    /** Returns the Set of all pairs, as tuples. */
    public static Collection<Table> product(Collection<?> a, Collection<?> b) {
        Items<Table> pairs = new Items<>(Kind.SET);
        a.forEach(first -> b.forEach(second -> pairs.append(Table.table("first", first, "second", second))));
        return pairs;
    }

    /** Replaces each collection among the items by its own items, at any depth. */
    public static <T> Collection<T> flatten(Collection<?> items) {
        Items<T> flat = new Items<>(Items.view(items).kind);
        for (Object item : items) {
            if (item instanceof Collection<?> inner) {
                OclCollections.<T>flatten(Items.of(Kind.SEQUENCE, inner)).forEach(flat::append);
            } else {
                flat.append(Ocl.<T>cast(item));
            }
        }
        return flat;
    }

    /** Returns how often a value occurs. */
    public static int count(Collection<?> items, Object value) {
        return Items.view(items).count(value);
    }

    /** Returns the greatest item. */
    public static <T> T max(Collection<T> items) {
        return extreme(items, 1);
    }

    /** Returns the least item. */
    public static <T> T min(Collection<T> items) {
        return extreme(items, -1);
    }

    private static <T> T extreme(Collection<T> items, int sign) {
        T best = first(items);
        for (T item : items) {
            best = Ocl.compare(item, best) * sign > 0 ? item : best;
        }
        return best;
    }

    /** Returns the item at a position. */
    public static <T> T at(Collection<T> items, int position) {
        Ocl.require(1 <= position && position <= items.size(), "there is no item at that position");
        return Items.view(items).get(position - 1);
    }

    /** Returns the first item. */
    public static <T> T first(Collection<T> items) {
        return at(items, 1);
    }

    /** Returns the last item. */
    public static <T> T last(Collection<T> items) {
        return at(items, items.size());
    }

    /** Returns the first position of a value, and is invalid if there is none. */
    public static int position(Collection<?> items, Object value) {
        int position = 1;
        for (Object item : items) {
            if (Ocl.equal(item, value)) {
                return position;
            }
            position++;
        }
        throw new InvalidValueException("the collection does not hold the value");
    }

    /** Returns the items from last to first. */
    public static <T> Collection<T> reverse(Collection<T> items) {
        List<T> reversed = new ArrayList<>(items);
        Collections.reverse(reversed);
        return Items.of(Items.view(items).kind, reversed);
    }

    /** Returns the items from one position to another, both included. */
    public static <T> Collection<T> slice(Collection<T> items, int first, int last) {
        Ocl.require(1 <= first && first <= last && last <= items.size(), "there are no items at those positions");
        Items<T> all = Items.view(items);
        return Items.of(all.kind, all.subList(first - 1, last));
    }

    /** Adds values at the end. An OrderedSet moves those that it holds already. */
    public static <T> Collection<T> appendAll(Collection<T> items, Collection<T> values) {
        return insert(items, items.size(), values);
    }

    /** Adds values at the start. An OrderedSet moves those that it holds already. */
    public static <T> Collection<T> prependAll(Collection<T> items, Collection<T> values) {
        return insert(items, 0, values);
    }

    /** Adds a value so that it has a position. */
    public static <T> Collection<T> insertAt(Collection<T> items, int position, T value) {
        Ocl.require(position >= 1, "there is no such position");
        Collection<T> result = insert(items, position - 1, Collections.singletonList(value));
        Ocl.require(position <= result.size(), "there is no such position");
        return result;
    }

    private static <T> Collection<T> insert(Collection<T> items, int index, Collection<T> values) {
        Kind kind = Items.view(items).kind;
        Items<T> added = Items.of(kind, values);
        List<T> result = new ArrayList<>(items);
        result.removeIf(item -> kind.isUnique() && added.contains(item));
        result.addAll(Math.min(index, result.size()), added);
        return Items.of(kind, result);
    }
}
