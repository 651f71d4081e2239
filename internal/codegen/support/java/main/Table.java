package ocl;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/** An OCL map, or a tuple, whose keys are the names of its parts. It never changes. */
public final class Table {
    private record Entry(Object key, Object value) {}

    /** The entries, by {@link Ocl#key} of their keys. */
    private final Map<Object, Entry> entries = new LinkedHashMap<>();

    private Table() {}

    /** Makes a table of keys and values in turn. The last value of a key counts. */
    public static Table table(Object... keysAndValues) {
        Table table = new Table();
        for (int i = 0; i < keysAndValues.length; i += 2) {
            table.put(new Entry(keysAndValues[i], keysAndValues[i + 1]));
        }
        return table;
    }

    /** Makes a table with an entry for each item. */
    public static <T> Table collectBy(Collection<T> items, Function<T, ?> value, Function<T, ?> key) {
        Table table = new Table();
        items.forEach(item -> table.put(new Entry(key.apply(item), value.apply(item))));
        return table;
    }

    /** Returns the value of a key, and is invalid if there is none. */
    public static Object lookUp(Table table, Object key) {
        return Ocl.defined(table.entries.get(Ocl.key(key))).value();
    }

    /** Returns the Set of the keys. */
    public static Collection<Object> keys(Table table) {
        return Items.of(Kind.SET, table.entries.values().stream().map(Entry::key).toList());
    }

    /** Returns the Bag of the values. */
    public static Collection<Object> values(Table table) {
        return Items.of(Kind.BAG, table.entries.values().stream().map(Entry::value).toList());
    }

    /** Returns whether a table has every entry of another. */
    public static boolean includesMap(Table table, Table other) {
        return other.entries.values().stream().allMatch(table::has);
    }

    /** Returns whether a table has no entry of another. */
    public static boolean excludesMap(Table table, Table other) {
        return other.entries.values().stream().noneMatch(table::has);
    }

    /** Returns the entries of both tables, where those of the second prevail. */
    public static Table includingMap(Table table, Table other) {
        Table both = new Table();
        both.entries.putAll(table.entries);
        both.entries.putAll(other.entries);
        return both;
    }

    /** Returns the entries of a table that another lacks. */
    public static Table excludingMap(Table table, Table other) {
        Table rest = new Table();
        table.entries.values().stream().filter(entry -> !other.has(entry)).forEach(rest::put);
        return rest;
    }

    private void put(Entry entry) {
        entries.put(Ocl.key(entry.key()), entry);
    }

    private boolean has(Entry entry) {
        Entry own = entries.get(Ocl.key(entry.key()));
        return own != null && Ocl.equal(own.value(), entry.value());
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Table table && entries.size() == table.entries.size() && includesMap(this, table);
    }

    @Override
    public int hashCode() {
        return entries.values().stream()
                .mapToInt(entry -> Objects.hash(Ocl.key(entry.key()), Ocl.key(entry.value()))).sum();
    }

    @Override
    public String toString() {
        return entries.values().toString();
    }
}
