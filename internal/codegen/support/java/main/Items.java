package ocl;

import java.util.AbstractList;
import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.RandomAccess;
import java.util.Set;

/** A collection of one of OCL's kinds. It is read-only outside this package, and searches by OCL's equality. */
final class Items<T> extends AbstractList<T> implements RandomAccess {
    private static final int SHORT = 8;

    private static final class SetView<T> extends AbstractSet<T> {
        private final Items<T> items;

        SetView(Items<T> items) {
            this.items = items;
        }

        @Override
        public Iterator<T> iterator() {
            return items.iterator();
        }

        @Override
        public int size() {
            return items.size();
        }

        @Override
        public boolean contains(Object value) {
            return items.contains(value);
        }
    }

    final Kind kind;
    private final List<T> list = new ArrayList<>();
    /** How often each key occurs. It is made when a long list is first searched. */
    private Map<Object, Integer> counts;

    Items(Kind kind) {
        this.kind = kind;
    }

    /** Copies values, without the repetitions that the kind forbids. */
    static <T> Items<T> of(Kind kind, Collection<? extends T> values) {
        Items<T> items = new Items<>(kind);
        values.forEach(items::append);
        return items;
    }

    /** Returns any collection as items, which may be the collection itself. */
    static <T> Items<T> view(Collection<T> values) {
        if (values instanceof Items<T> items) {
            return items;
        }
        if (values instanceof SetView<T> set) {
            return set.items;
        }
        return of(values instanceof Set ? Kind.SET : Kind.SEQUENCE, values);
    }

    Set<T> setView() {
        return new SetView<>(this);
    }

    @Override
    public T get(int index) {
        return list.get(index);
    }

    @Override
    public int size() {
        return list.size();
    }

    @Override
    public boolean contains(Object value) {
        return count(value) > 0;
    }

    int count(Object value) {
        if (size() > SHORT) {
            return counts().getOrDefault(Ocl.key(value), 0);
        }
        int count = 0;
        for (T item : list) {
            count += Ocl.equal(item, value) ? 1 : 0;
        }
        return count;
    }

    Map<Object, Integer> counts() {
        if (counts == null) {
            counts = new HashMap<>();
            list.forEach(item -> tally(item, 1));
        }
        return counts;
    }

    /** Adds a value at the end if the kind allows it, and returns whether it did. */
    boolean append(T value) {
        if (kind.isUnique() && contains(value)) {
            return false;
        }
        insert(size(), value);
        return true;
    }

    void insert(int index, T value) {
        list.add(index, value);
        tally(value, 1);
        modCount++;
    }

    void delete(int index) {
        tally(list.remove(index), -1);
        modCount--; // so that an iteration survives a write that is undone, as by a refusal or for @pre
    }

    void reorder(List<T> sameValues) {
        list.clear();
        list.addAll(sameValues);
    }

    private void tally(T value, int change) {
        if (counts != null) {
            counts.merge(Ocl.key(value), change, (a, b) -> a + b == 0 ? null : a + b);
        }
    }
}
