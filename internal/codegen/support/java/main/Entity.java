package ocl;

/** An object of a model. Two entities are equal only if they are the same object. */
public interface Entity {
    /** Returns the model that the object lives in. */
    Model model();

    /** Returns the name that its class has in the class diagram. */
    String className();
}
