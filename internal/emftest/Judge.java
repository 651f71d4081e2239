import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.eclipse.emf.common.util.Diagnostic;
import org.eclipse.emf.common.util.URI;
import org.eclipse.emf.ecore.EClass;
import org.eclipse.emf.ecore.EDataType;
import org.eclipse.emf.ecore.EEnum;
import org.eclipse.emf.ecore.EObject;
import org.eclipse.emf.ecore.EOperation;
import org.eclipse.emf.ecore.EPackage;
import org.eclipse.emf.ecore.EStructuralFeature;
import org.eclipse.emf.ecore.EValidator;
import org.eclipse.emf.ecore.EcorePackage;
import org.eclipse.emf.ecore.resource.Resource;
import org.eclipse.emf.ecore.resource.ResourceSet;
import org.eclipse.emf.ecore.resource.impl.FileURIHandlerImpl;
import org.eclipse.emf.ecore.resource.impl.ResourceSetImpl;
import org.eclipse.emf.ecore.resource.impl.URIHandlerImpl;
import org.eclipse.emf.ecore.util.Diagnostician;
import org.eclipse.emf.ecore.util.EcoreUtil;
import org.eclipse.emf.ecore.xmi.XMLResource;
import org.eclipse.emf.ecore.xmi.impl.EcoreResourceFactoryImpl;
import org.eclipse.emf.ecore.xmi.impl.XMIResourceFactoryImpl;
import org.eclipse.emf.ecore.xml.type.XMLTypePackage;

/**
 * Validates files with EMF. Each line of input is "job", "metamodel PATH" or "model PATH". A job
 * forgets the files before it. Each file gets one line of output: the number of its objects and
 * then its problems, separated by tabs.
 */
public final class Judge {
  private final ResourceSet resources = new ResourceSetImpl();

  public static void main(String[] args) throws IOException {
    EcorePackage.eINSTANCE.eClass();
    XMLTypePackage.eINSTANCE.eClass();
    for (String engine : List.of("", "/LPG", "/Pivot")) {
      EValidator.ValidationDelegate.Registry.INSTANCE.put(
          EcorePackage.eNS_URI + "/OCL" + engine, new AcceptOcl());
    }
    var in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    var out = new PrintStream(System.out, true, UTF_8);
    Judge judge = null;
    for (String line; (line = in.readLine()) != null; ) {
      String[] words = line.split(" ", 2);
      if (words[0].equals("job")) {
        judge = new Judge();
      } else {
        out.println(judge.verdict(words[1], words[0].equals("metamodel")));
      }
    }
  }

  private Judge() {
    var factories = resources.getResourceFactoryRegistry().getExtensionToFactoryMap();
    factories.put("ecore", new EcoreResourceFactoryImpl());
    factories.put("*", new XMIResourceFactoryImpl());
    var handlers = resources.getURIConverter().getURIHandlers();
    handlers.clear();
    handlers.add(new FileURIHandlerImpl());
    handlers.add(new RefuseRemote());
    resources.getLoadOptions().put(
        XMLResource.OPTION_PARSER_FEATURES,
        Map.of("http://apache.org/xml/features/disallow-doctype-decl", true));
  }

  private String verdict(String path, boolean isMetamodel) {
    List<String> problems = new ArrayList<>();
    List<EPackage> packages = new ArrayList<>();
    int objects = 0;
    Resource resource = resources.createResource(URI.createFileURI(path));
    try {
      resource.load(resources.getLoadOptions());
      for (var all = resource.getAllContents(); all.hasNext(); objects++) {
        if (all.next() instanceof EPackage p && isMetamodel) {
          resources.getPackageRegistry().put(p.getNsURI() != null ? p.getNsURI() : p.getName(), p);
          packages.add(p);
        }
      }
      EcoreUtil.resolveAll(resource);
      for (EObject root : resource.getContents()) {
        for (Diagnostic d : Diagnostician.INSTANCE.validate(root).getChildren()) {
          if (d.getSeverity() >= Diagnostic.ERROR && !isAboutDerivedFeature(d, isMetamodel)) {
            problems.add(d.getMessage());
          }
        }
      }
    } catch (IOException | RuntimeException e) {
      problems.add(e.toString());
    }
    packages.forEach(Judge::typeByName);
    if (!isMetamodel) {
      resources.getResources().remove(resource);
    }
    problems.replaceAll(problem -> "\t" + problem.replaceAll("\\s+", " "));
    return objects + String.join("", problems);
  }

  /** EMF reads no value of a data type with no Java class, which metamodels made for ATL have. */
  private static void typeByName(EPackage p) {
    for (var classifier : p.getEClassifiers()) {
      if (classifier instanceof EDataType t && !(t instanceof EEnum) && t.getInstanceClassName() == null) {
        t.setInstanceClass(
            switch (String.valueOf(t.getName())) {
              case "Boolean" -> Boolean.class;
              case "Integer" -> Integer.class;
              case "Double", "Real" -> Double.class;
              default -> String.class;
            });
      }
    }
  }

  /** Without OCL or generated code, EMF sees every derived feature as empty. */
  private static boolean isAboutDerivedFeature(Diagnostic d, boolean isMetamodel) {
    return !isMetamodel
        && d.getData().stream().anyMatch(o -> o instanceof EStructuralFeature f && f.isDerived());
  }

  private static final class RefuseRemote extends URIHandlerImpl {
    @Override
    public InputStream createInputStream(URI uri, Map<?, ?> options) throws IOException {
      throw new IOException("not a local file: " + uri);
    }

    @Override
    public boolean exists(URI uri, Map<?, ?> options) {
      return false;
    }
  }

  /** Debian has no Eclipse OCL, and EMF rejects every object whose constraints it cannot run. */
  private static final class AcceptOcl implements EValidator.ValidationDelegate {
    @Override
    public boolean validate(EClass c, EObject o, Map<Object, Object> context, EOperation op, String e) {
      return true;
    }

    @Override
    public boolean validate(EClass c, EObject o, Map<Object, Object> context, String name, String e) {
      return true;
    }

    @Override
    public boolean validate(EDataType t, Object o, Map<Object, Object> context, String name, String e) {
      return true;
    }
  }
}
