import edu.mit.csail.sdg.alloy4.A4Reporter;
import edu.mit.csail.sdg.alloy4.ErrorWarning;
import edu.mit.csail.sdg.ast.Command;
import edu.mit.csail.sdg.parser.CompModule;
import edu.mit.csail.sdg.parser.CompUtil;
import edu.mit.csail.sdg.translator.A4Options;
import edu.mit.csail.sdg.translator.TranslateAlloyToKodkod;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import kodkod.engine.satlab.SATFactory;

/**
 * Reads lines of "parse FILE" or "solve FILE". For each it prints lines of "warning TEXT", "error TEXT",
 * "sat COMMAND" and "unsat COMMAND", and then "end". Alloy's options are its defaults, so integers wrap.
 */
public class Judge {
  public static void main(String[] args) throws Exception {
    A4Options options = new A4Options();
    options.solver = SATFactory.find("glucose").filter(SATFactory::isPresent).orElse(SATFactory.DEFAULT);
    A4Reporter reporter = new A4Reporter() {
      @Override public void warning(ErrorWarning warning) { say("warning", warning); }
    };
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
    for (String line; (line = in.readLine()) != null; System.out.println("end")) {
      String[] request = line.split(" ", 2);
      try {
        CompModule module = CompUtil.parseEverything_fromFile(reporter, null, request[1]);
        for (Command command : module.getAllCommands()) {
          if (request[0].equals("solve")) {
            boolean found = TranslateAlloyToKodkod.execute_command(A4Reporter.NOP, module.getAllReachableSigs(), command, options).satisfiable();
            say(found ? "sat" : "unsat", command.label);
          }
        }
      } catch (Exception | StackOverflowError e) {
        say("error", e);
      }
    }
  }

  static void say(String kind, Object text) {
    System.out.println(kind + " " + text.toString().replaceAll("\\s+", " "));
  }
}
