package ocl;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * OCL's logic, equality and types. OCL's null is Java's, and its invalid is an
 * {@link InvalidValueException}.
 */
public final class Ocl {
    private record CollectionKey(Kind kind, Object items) {}

    private Ocl() {}

    /** Is invalid. */
    public static <T> T invalid() {
        throw new InvalidValueException("the model says so");
    }

    static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new InvalidValueException(otherwise);
        }
    }

    /** Returns a value, and is invalid if that is null. */
    public static <T> T defined(T value) {
        require(value != null, "null stands where a value is needed");
        return value;
    }

    /** Returns whether a condition is true, which an invalid one is not. */
    public static boolean holds(BooleanSupplier condition) {
        try {
            return condition.getAsBoolean();
        } catch (InvalidValueException invalid) {
            return false;
        }
    }

    /** Returns whether an expression is null or invalid. */
    public static boolean isUndefined(Supplier<?> expression) {
        return !holds(() -> expression.get() != null);
    }

    /** Returns whether an expression is invalid. */
    public static boolean isInvalid(Supplier<?> expression) {
        try {
            expression.get();
            return false;
        } catch (InvalidValueException invalid) {
            return true;
        }
    }

    /** Negates a value that may be null. */
    public static Boolean not(Boolean value) {
        return value == null ? null : Boolean.valueOf(!value);
    }

    /** Is false if either operand is, even if the other is null or invalid. */
    public static Boolean and(Supplier<Boolean> left, Supplier<Boolean> right) {
        return Iterations.forAll(List.of(left, right), Supplier::get);
    }

    /** Is true if either operand is, even if the other is null or invalid. */
    public static Boolean or(Supplier<Boolean> left, Supplier<Boolean> right) {
        return Iterations.exists(List.of(left, right), Supplier::get);
    }

    /** Is null if either operand is, and otherwise whether they are the same. */
    public static Boolean equivalent(Boolean left, Boolean right) {
        return left == null || right == null ? null : Boolean.valueOf(left.equals(right));
    }

    /** Evaluates statements in the place of an expression. */
    public static <T> T block(Supplier<T> statements) {
        return statements.get();
    }

    /** Evaluates an expression once, when it is first needed, so that it is invalid only if it is used. */
    public static <T> Supplier<T> lazy(Supplier<T> expression) {
        return new Supplier<>() {
            private boolean known;
            private T value;

            @Override
            public T get() {
                if (!known) {
                    value = expression.get();
                    known = true;
                }
                return value;
            }
        };
    }

    /** Compares as OCL does: 1 equals 1.0, and a Set equals no Bag. */
    public static boolean equal(Object a, Object b) {
        return a == b || !(a instanceof AbstractEntity) && Objects.equals(key(a), key(b));
    }

    /** Returns what a hash table must hold for a value, so that it follows OCL's equality. */
    static Object key(Object value) {
        if (value instanceof Number number) {
            return Numbers.canonical(number);
        }
        if (value instanceof Instant date) {
            return Instant.ofEpochMilli(date.toEpochMilli());
        }
        if (value instanceof Collection<?> collection) {
            Items<?> items = Items.view(collection);
            return new CollectionKey(items.kind,
                    items.kind.isOrdered() ? items.stream().map(Ocl::key).toList() : new LinkedHashMap<>(items.counts()));
        }
        return value;
    }

    /** Orders two numbers, two dates, or two strings by their code points. */
    public static int compare(Object a, Object b) {
        if (a instanceof Number x && b instanceof Number y) {
            return Numbers.compare(x, y);
        }
        if (a instanceof String x && b instanceof String y) {
            return Integer.signum(Arrays.compare(x.codePoints().toArray(), y.codePoints().toArray()));
        }
        require(a instanceof Instant && b instanceof Instant, "the values have no order");
        return Long.compare(((Instant) a).toEpochMilli(), ((Instant) b).toEpochMilli());
    }

    /** Gives a value the type that it is known to have. */
    @SuppressWarnings("unchecked")
    public static <T> T cast(Object value) {
        return (T) value;
    }

    /** Converts a value, and is invalid unless it is null or belongs to the type. */
    public static <T> T as(Class<T> type, Object value) {
        Object converted = value instanceof Number number ? Numbers.convert(number, type) : value;
        require(converted == null || type.isInstance(converted), "a value does not fit its type");
        return type.cast(converted);
    }

    /** Converts the elements of a collection that lie so many levels deep. */
    public static <T> T asEach(Class<?> type, int depth, Object value) {
        if (depth == 0 || value == null) {
            return cast(as(type, value));
        }
        require(value instanceof Collection, "a value is no collection");
        Items<?> items = Items.view((Collection<?>) value);
        return cast(Items.of(items.kind, items.stream().map(item -> Ocl.<Object>asEach(type, depth - 1, item)).toList()));
    }

    /** Returns whether a value is an object of a class or of a subclass. */
    public static boolean isKindOf(Class<?> type, Object value) {
        return type.isInstance(value);
    }

    /** Returns the name of the most specific type of a value. */
    public static String typeOf(Object value) {
        if (value instanceof Entity object) {
            return object.className();
        }
        if (value instanceof Number number) {
            return Numbers.isInteger(number) ? "Integer" : "Real";
        }
        if (value instanceof String) {
            return "String";
        }
        if (value instanceof Boolean) {
            return "Boolean";
        }
        return value == null ? "OclVoid" : "OclAny";
    }

    /** Returns whether a class conforms to another, given each class with a supertype in turn. */
    public static boolean conformsTo(String type, String other, String... generalisations) {
        for (int i = 0; i < generalisations.length; i += 2) {
            if (generalisations[i].equals(type) && conformsTo(generalisations[i + 1], other, generalisations)) {
                return true;
            }
        }
        return type.equals(other);
    }

    /** Returns the name of a type without its packages. */
    public static String typeName(String type) {
        return type.substring(type.lastIndexOf(':') + 1);
    }

    /** Returns the object that contains another, or null. */
    public static Entity container(Entity object) {
        return ((AbstractEntity) object).container();
    }

    /** Returns the container of an object if one of some containments holds it, or else null. */
    public static Entity containerBy(Entity object, String... containments) {
        Feature<?> holder = ((AbstractEntity) object).holder.get();
        return holder != null && List.of(containments).contains(holder.name) ? holder.owner : null;
    }

    /** Returns a tuple with the name of the containment that holds an object, or null. */
    public static Table eContainingFeature(Entity object) {
        Feature<?> holder = ((AbstractEntity) object).holder.get();
        return holder == null ? null : Table.table("name", holder.name.substring(holder.name.lastIndexOf('.') + 1));
    }

    /** Returns the objects that an object contains directly. */
    public static Collection<Entity> eContents(Entity object) {
        return targets(object, true);
    }

    /** Returns the objects that an object refers to, apart from its contents and its container. */
    public static Collection<Entity> eCrossReferences(Entity object) {
        return targets(object, false);
    }

    /** Returns all that an object contains, each before its own contents. */
    public static Collection<Entity> eAllContents(Entity object) {
        Items<Entity> all = new Items<>(Kind.ORDERED_SET);
        Deque<Entity> pending = new ArrayDeque<>(eContents(object));
        while (!pending.isEmpty()) {
            Entity next = pending.pop();
            all.append(next);
            OclCollections.reverse(eContents(next)).forEach(pending::push);
        }
        return all;
    }

    private static Collection<Entity> targets(Entity object, boolean contained) {
        Items<Entity> targets = new Items<>(Kind.ORDERED_SET);
        for (Feature<?> feature : ((AbstractEntity) object).features) {
            if (feature.isContainment != contained || feature.name.contains(".~")) {
                continue;
            }
            for (Object value : feature.read()) {
                if (value instanceof Entity target && (feature.oppositeAt(target) == null || !feature.oppositeAt(target).isContainment)) {
                    targets.append(target);
                }
            }
        }
        return targets;
    }
}
