package dev.weft.processor.target.spirv;

import dev.weft.processor.ir.Exprs;
import dev.weft.processor.ir.Names;
import dev.weft.processor.ir.Stmt;
import dev.weft.processor.ir.Stmts;
import dev.weft.processor.ir.Variable;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One function as it is being written, and what its statements can refer to. */
final class FunctionState {
    final Globals globals;
    final Code code;
    final Variables variables;
    final Pointers pointers;
    private @Nullable LaunchParameter launch;

    FunctionState(Globals globals) {
        this.globals = globals;
        code = new Code(globals);
        variables = new Variables(globals.types, code);
        pointers = new Pointers(globals, code);
    }

    LaunchParameter addLaunchParameter() {
        launch = new LaunchParameter(globals, code);
        return launch;
    }

    LaunchParameter launch() {
        return Objects.requireNonNull(launch, "this function does not take the launch");
    }

    /**
     * The variables of one function. One whose only assignment comes before all its reads, on every path, is just the id
     * of that value. The rest live in cells, which every driver turns into registers.
     */
    static final class Variables {
        private final Types types;
        private final Code code;
        private final Map<Variable, Integer> values = new HashMap<>();
        private final Map<Variable, Integer> cells = new HashMap<>();

        Variables(Types types, Code code) {
            this.types = types;
            this.code = code;
        }

        void addParameter(Variable parameter) {
            values.put(parameter, code.parameter(types.of(parameter.type()), Names.ascii(parameter.name())));
        }

        /** {@code first} is the first statement that mentions it, in the innermost list that holds them all. */
        void declare(Variable variable, Stmt first) {
            boolean assigned = Stmts.targets(first).contains(variable)
                    && Stmts.reads(first).noneMatch(variable::equals);
            if (!assigned || variable.isMutable()) {
                cells.put(variable, code.variable(types.of(variable.type()), Names.ascii(variable.name())));
            }
            if (!assigned) {
                assign(variable, types.constant(Exprs.zero(variable.type())));
            }
        }

        void assign(Variable variable, int value) {
            Integer cell = cells.get(variable);
            if (cell == null) {
                values.put(variable, value);
            } else {
                code.store(cell, value, alignment(variable));
            }
        }

        int read(Variable variable) {
            Integer cell = cells.get(variable);
            return cell == null
                    ? Objects.requireNonNull(values.get(variable), variable.name())
                    : code.load(types.of(variable.type()), cell, alignment(variable));
        }

        private static int alignment(Variable variable) {
            return variable.type().primitive().bytes();
        }
    }
}
