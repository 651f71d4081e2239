package ocl;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/**
 * A set of objects that keep their constraints.
 *
 * <p>Each constructor, setter, operation or {@link #batch} is a change. When the outermost change ends,
 * the constraints that read what it wrote are checked. If one fails, or anything is
 * thrown, the whole change is undone.
 *
 * <p>A model and its objects are not thread-safe, even for reading: confine them to one thread, or guard
 * every use with one lock. Different models share nothing.
 */
public final class Model {
    /** One write, with the means to make it again and to undo it. */
    private record Edit(Runnable apply, Runnable revert) {}

    private static final class Extent extends Watched {
        final Items<AbstractEntity> objects = new Items<>(Kind.SET);
    }

    private final Map<Class<?>, Extent> extents = new HashMap<>();
    /** How many objects have each ID. */
    private final Map<String, Integer> identifiers = new HashMap<>();
    private final List<Edit> log = new ArrayList<>();
    /** The length of the log when each change under way began. */
    private final Deque<Integer> changes = new ArrayDeque<>();
    private final Set<Check> pending = new LinkedHashSet<>();
    /** What the running check has read, or null if none runs. */
    private Set<Watched> read;
    private long lastId;

    /** Makes an empty model. */
    public Model() {
        extents.put(Entity.class, new Extent());
    }

    /** Makes several changes as one, so that the model need be valid only after the last. */
    public void batch(Runnable body) {
        change(() -> {
            body.run();
            return null;
        });
    }

    /** Does as {@link #batch} does, for a body with a result. */
    public <T> T change(Supplier<T> body) {
        begin();
        int depth = changes.size();
        T result;
        try {
            result = body.get();
            if (changes.size() != depth) {
                throw new IllegalStateException("within a change, each begin needs one commit or rollback");
            }
        } catch (Throwable thrown) {
            while (changes.size() >= depth) {
                rollback();
            }
            throw thrown;
        }
        commit();
        return result;
    }

    /** Starts a change, which {@link #commit} or {@link #rollback} must end. Changes nest. */
    public void begin() {
        changes.push(log.size());
    }

    /**
     * Ends a change, and checks it if it is the outermost.
     *
     * @throws ViolationException if it breaks a constraint; it is then undone
     */
    public void commit() {
        if (changes.size() == 1) {
            try {
                checkPending();
            } catch (Throwable thrown) {
                rollback();
                throw thrown;
            }
            log.clear();
            pending.clear();
        }
        end();
    }

    /** Ends a change by undoing it. */
    public void rollback() {
        int start = end();
        while (log.size() > start) {
            log.remove(log.size() - 1).revert().run();
        }
        if (changes.isEmpty()) {
            pending.clear();
        }
    }

    private int end() {
        if (changes.isEmpty()) {
            throw new IllegalStateException("no change has begun");
        }
        return changes.pop();
    }

    /** Returns a read-only view of the objects of a type, oldest first. */
    @SuppressWarnings("unchecked")
    public <T extends Entity> Set<T> allInstances(Class<T> type) {
        Extent extent = extents.get(type);
        if (extent == null) {
            extent = new Extent();
            for (AbstractEntity object : objects()) {
                if (type.isInstance(object)) {
                    extent.objects.insert(extent.objects.size(), object);
                }
            }
            extents.put(type, extent);
        }
        noteRead(extent);
        return (Set<T>) extent.objects.setView();
    }

    /** Removes an object, all that it contains, and every link to them. It visits every object. */
    public void delete(Entity object) {
        batch(() -> {
            Set<Entity> doomed = new LinkedHashSet<>(Ocl.eAllContents(own(object)));
            doomed.add(object);
            for (AbstractEntity other : objects()) {
                for (Feature<?> feature : other.features) {
                    feature.removeIf(value -> value instanceof Entity && (doomed.contains(other) || doomed.contains(value)));
                }
            }
            for (Entity entity : doomed) {
                AbstractEntity gone = own(entity);
                gone.checks.forEach(this::schedule);
                write(() -> setExists(gone, false), () -> setExists(gone, true));
            }
        });
    }

    /** Returns every object with all its values, a line for each. */
    public String describe() {
        StringBuilder text = new StringBuilder();
        for (AbstractEntity object : objects()) {
            text.append(object).append(' ').append(object.features).append('\n');
        }
        return text.toString();
    }

    private List<AbstractEntity> objects() {
        return extents.get(Entity.class).objects;
    }

    private void checkPending() {
        List<Check> checks = new ArrayList<>(pending);
        checks.sort(Comparator.comparing(check -> check.kind));
        List<Set<Watched>> sources = new ArrayList<>();
        List<Violation> violations = new ArrayList<>();
        try {
            for (Check check : checks) {
                read = new HashSet<>();
                sources.add(read);
                if (check.object.exists && !check.holds()) {
                    violations.add(check.violation());
                }
            }
        } finally {
            read = null;
        }
        if (!violations.isEmpty()) {
            throw new ViolationException(violations);
        }
        for (int i = 0; i < checks.size(); i++) {
            checks.get(i).watch(sources.get(i));
        }
    }

    long nextId() {
        return ++lastId;
    }

    long lastId() {
        return lastId;
    }

    int time() {
        return log.size();
    }

    void adopt(AbstractEntity object) {
        if (changes.isEmpty()) {
            throw new IllegalStateException("a blank object can be made only within a batch; use create");
        }
        write(() -> setExists(object, true), () -> setExists(object, false));
    }

    AbstractEntity own(Object value) {
        if (value instanceof AbstractEntity object && object.model == this && object.exists) {
            return object;
        }
        throw new IllegalArgumentException(value + " is not in this model");
    }

    private void setExists(AbstractEntity object, boolean exists) {
        reidentify(object, () -> object.exists = exists);
        extents.forEach((type, extent) -> {
            if (type.isInstance(object)) {
                int at = Collections.binarySearch(extent.objects, object, Comparator.comparingLong(entity -> entity.id));
                if (exists) {
                    extent.objects.insert(-at - 1, object);
                } else {
                    extent.objects.delete(at);
                }
                noteWrite(extent);
            }
        });
    }

    /** Makes a write that may give an object an ID, or take one away. */
    void reidentify(AbstractEntity object, Runnable write) {
        countIdentifier(object, -1);
        write.run();
        countIdentifier(object, 1);
    }

    private void countIdentifier(AbstractEntity object, int change) {
        String identifier = object.exists && object.identifier != null ? object.identifier.get() : null;
        if (identifier != null) {
            identifiers.merge(identifier, change, (a, b) -> a + b == 0 ? null : a + b);
        }
    }

    boolean isShared(String identifier) {
        return identifiers.getOrDefault(identifier, 0) > 1;
    }

    void schedule(Check check) {
        pending.add(check);
    }

    void noteRead(Watched source) {
        if (read != null) {
            read.add(source);
        }
    }

    void noteWrite(Watched source) {
        pending.addAll(source.readers);
    }

    void write(Runnable apply, Runnable revert) {
        if (read != null) {
            throw new IllegalStateException("an operation that an invariant calls must not change the model");
        }
        apply.run();
        log.add(new Edit(apply, revert));
    }

    /** Evaluates an expression in the state at an earlier time of the change under way. */
    @SuppressWarnings("unchecked")
    <T> T at(int time, Supplier<T> expression) {
        List<Edit> later = new ArrayList<>(log.subList(time, log.size()));
        for (int i = later.size() - 1; i >= 0; i--) {
            log.remove(time + i).revert().run();
        }
        try {
            T value = expression.get();
            if (value instanceof Set<?> view) {
                return (T) Items.of(Kind.SET, view).setView();
            }
            return value instanceof Collection<?> view ? (T) OclCollections.copy(view) : value;
        } finally {
            later.forEach(edit -> edit.apply().run());
            log.addAll(later);
        }
    }
}
