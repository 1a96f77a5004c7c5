package dev.weft.backend.cpu.lanes;

import dev.weft.backend.cpu.lanes.Lockstep.Variable;
import java.util.List;

/** The control flow of a whole strip. */
sealed interface Step {

    record Run(BasicBlock block) implements Step {}

    record If(Test test, List<Step> then, List<Step> otherwise) implements Step {}

    record Loop(int label, Test test, List<Step> body) implements Step {}

    record Block(int label, List<Step> body) implements Step {}

    record Exit(int label) implements Step {}

    /** What the basic block before has decided. */
    sealed interface Test {}

    record Holds(Variable decision) implements Test {}

    /** Whether a vote has listed any gang. The others sit the branch out. */
    record AnyGang(int depth) implements Test {}
}
