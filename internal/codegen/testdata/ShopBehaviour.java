package all.shop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import all.shared.ocl.Model;
import all.shared.ocl.Violation;
import all.shared.ocl.ViolationException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class ShopBehaviour {
    private final Model model = new Model();
    private final Box box = Box.create(model, 10);
    private final Box other = Box.create(model, 10);
    private final Book book = Book.create(model, "Emma", 4);

    private <T extends Throwable> T undone(Class<T> type, Executable change) {
        String before = model.describe();
        T thrown = assertThrows(type, change);
        assertEquals(before, model.describe());
        return thrown;
    }

    @Test
    void bothEndsFollowAPartThatMoves() {
        box.addItem(book);
        assertSame(box, book.getBox());
        book.setBox(other);
        assertEquals(List.of(), box.getItems());
        assertEquals(List.of(book), other.getItems());
        box.addSpare(book);
        assertNull(book.getBox());
        assertThrows(UnsupportedOperationException.class, () -> box.getSpares().clear());
    }

    @Test
    void nothingContainsItself() {
        box.addInner(other);
        assertEquals(Violation.Kind.CONTAINMENT, undone(ViolationException.class, () -> other.addInner(box)).violations().get(0).kind());
    }

    @Test
    void aChangeIsCheckedWhereverItIsRead() {
        box.addItem(book);
        ViolationException refusal = undone(ViolationException.class, () -> book.setWeight(11));
        assertEquals("invariant Box::light does not hold for Box#1: it weighs 11", refusal.getMessage());
        box.removeItem(book);
        book.setWeight(11);
        assertTrue(undone(ViolationException.class, () -> Book.create(model, "Emma", 1)).names("Named::distinct"));
    }

    @Test
    void anyExceptionUndoesAllObjectsAndAnInnerRefusalOnlyItself() {
        undone(ArithmeticException.class, () -> model.batch(() -> {
            box.pack(Book.create(model, "Persuasion", 1));
            throw new ArithmeticException();
        }));
        model.batch(() -> {
            box.pack(book);
            undone(ViolationException.class, () -> other.pack(book));
        });
        assertEquals(List.of(book), box.getItems());
        assertEquals(4, box.getLoad());
    }

    @Test
    void allNewValuesComeFromTheStateBefore() {
        other.setLimit(20);
        box.swap(other);
        assertEquals(List.of(20, 10), List.of(box.getLimit(), other.getLimit()));
    }

    @Test
    void ownCodeRunsWithinItsContract() {
        assertTrue(undone(ViolationException.class, () -> box.grow(77)).names("Box::grow::post1"));
        box.grow(5);
        assertEquals(15, box.getLimit());
    }

    @Test
    void unrelatedObjectsAreNotChecked() {
        Auditor auditor = Auditor.create(model, book);
        Book second = Book.create(model, "Persuasion", 1);
        auditor.setWatched(second);
        Auditor.audits = 0;
        book.setWeight(5);
        assertEquals(0, Auditor.audits);
        second.setWeight(5);
        assertEquals(1, Auditor.audits);
    }

    @Test
    void onlyOldObjectsHaveAStateBefore() {
        box.addItem(Book.create(model, "Persuasion", 1));
        box.addSpare(book);
        box.restock(false);
        assertEquals(5, box.getLoad());
        assertTrue(undone(ViolationException.class, () -> box.restock(true)).names("Box::restock::post1"));
    }

    @Test
    void anIdIsFreeOnceItsHolderLosesIt() {
        Auditor first = Auditor.create(model, book);
        Auditor second = Auditor.create(model, book);
        first.setBadge("x");
        undone(ArithmeticException.class, () -> model.batch(() -> {
            first.setBadge("y");
            throw new ArithmeticException();
        }));
        assertTrue(undone(ViolationException.class, () -> second.setBadge("x")).names("Auditor.badge"));
        second.setBadge("y");
        model.delete(first);
        second.setBadge("x");
    }

    @Test
    void aChangeThatIsLeftOpenDoesNotEndTheChecks() {
        undone(IllegalStateException.class, () -> model.batch(() -> {
            box.setLimit(3);
            model.begin();
        }));
        undone(ViolationException.class, () -> box.setLimit(-1));
    }

    @Test
    void deletionTakesTheParts() {
        box.addItem(book);
        model.delete(box);
        assertEquals(0, model.allInstances(Named.class).size());
        Book.create(model, "Emma", 1);
        assertThrows(IllegalArgumentException.class, () -> other.addItem(book));
    }
}
