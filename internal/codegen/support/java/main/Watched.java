package ocl;

import java.util.LinkedHashSet;
import java.util.Set;

/** A part of a model's state, which knows the checks that read it. */
class Watched {
    final Set<Check> readers = new LinkedHashSet<>();
}
