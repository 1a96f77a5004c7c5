package dev.weft.backend.levelzero;

import dev.weft.backend.common.spirv.SpirvModule;
import dev.weft.backend.levelzero.aot.OclocRun;
import dev.weft.internal.driver.OpenClCFacts;
import dev.weft.internal.foreign.ForeignSignature;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Learns what an ocloc that answers no queries can compile, by compiling a kernel under each macro that it might
 * define. Such versions date from 2023 or before, so the lists do not grow.
 */
final class MacroProbe {
    private static final List<String> VERSIONS = List.of("1.1", "1.2", "2.0", "3.0");
    private static final String EMBEDDED = "__EMBEDDED_PROFILE__";

    private static final List<String> FEATURES = prefixed("__opencl_c_", """
            3d_image_writes atomic_order_acq_rel atomic_order_seq_cst atomic_scope_all_devices atomic_scope_device
            device_enqueue fp64 generic_address_space images int64 integer_dot_product_input_4x8bit
            integer_dot_product_input_4x8bit_packed pipes program_scope_global_variables read_write_images subgroups
            work_group_collective_functions""");

    private static final List<String> EXTENSIONS = prefixed("cl_", """
            ext_float_atomics intel_bfloat16_conversions intel_dot_accumulate intel_media_block_io
            intel_required_subgroup_size intel_split_work_group_barrier intel_subgroup_local_block_io
            intel_subgroup_matrix_multiply_accumulate intel_subgroup_split_matrix_multiply_accumulate intel_subgroups
            intel_subgroups_char intel_subgroups_long intel_subgroups_short khr_3d_image_writes
            khr_byte_addressable_store khr_depth_images khr_expect_assume khr_extended_bit_ops khr_fp16 khr_fp64
            khr_global_int32_base_atomics khr_global_int32_extended_atomics khr_int64_base_atomics
            khr_int64_extended_atomics khr_integer_dot_product khr_local_int32_base_atomics
            khr_local_int32_extended_atomics khr_mipmap_image khr_mipmap_image_writes khr_subgroup_ballot
            khr_subgroup_clustered_reduce khr_subgroup_extended_types khr_subgroup_non_uniform_arithmetic
            khr_subgroup_non_uniform_vote khr_subgroup_shuffle khr_subgroup_shuffle_relative khr_subgroups""");

    private MacroProbe() {}

    private static List<String> prefixed(String prefix, String names) {
        return Stream.of(names.split("\\s+")).map(name -> prefix + name).toList();
    }

    static OpenClCFacts run(FrontEnd ocloc) throws OclocRun.MissingException {
        String source = Stream.of(FEATURES, EXTENSIONS, List.of(EMBEDDED, "__OPENCL_C_VERSION__"))
                .flatMap(List::stream)
                .map(macro -> "#ifdef " + macro + "\nkernel void has" + macro + "(void) {}\n#endif\n")
                .collect(Collectors.joining());
        List<String> versions = new ArrayList<>();
        Set<String> kernels = new HashSet<>();
        String complaint = "";
        for (String version : VERSIONS) {
            OclocRun.Outcome outcome = ocloc.toSpirv(source, "-cl-std=CL" + version);
            complaint = outcome.log().lines().findFirst().orElse("");
            outcome.file().map(SpirvModule::read).ifPresent(module -> {
                versions.add(version);
                module.signatures().stream().map(ForeignSignature::name).forEach(kernels::add);
            });
        }
        if (versions.isEmpty()) {
            return OpenClCFacts.unavailable("The installed ocloc cannot compile for the device " + ocloc.device() + " ("
                    + complaint + "). Put the ocloc of the driver's own version on the PATH.");
        }
        return new OpenClCFacts(
                "",
                versions,
                versions.contains("3.0") ? defined(FEATURES, kernels) : Set.of(),
                defined(EXTENSIONS, kernels),
                kernels.contains("has" + EMBEDDED) ? "EMBEDDED_PROFILE" : "FULL_PROFILE");
    }

    private static Set<String> defined(List<String> macros, Set<String> kernels) {
        return macros.stream().filter(macro -> kernels.contains("has" + macro)).collect(Collectors.toSet());
    }
}
