package dev.weft.benchmarks.wide;

import static dev.weft.benchmarks.wide.Member.Family.INFERENCE;
import static dev.weft.benchmarks.wide.Member.Family.MINI_APPS;
import static dev.weft.benchmarks.wide.Member.Family.PARBOIL;
import static dev.weft.benchmarks.wide.Member.Family.POLYBENCH;
import static dev.weft.benchmarks.wide.Member.Family.RODINIA;
import static dev.weft.benchmarks.wide.Member.Feature.ATOMICS;
import static dev.weft.benchmarks.wide.Member.Feature.BYTES;
import static dev.weft.benchmarks.wide.Member.Feature.DOUBLES;
import static dev.weft.benchmarks.wide.Member.Feature.HALVES;
import static dev.weft.benchmarks.wide.Member.Feature.HEAVY_ARITHMETIC;
import static dev.weft.benchmarks.wide.Member.Feature.IRREGULAR_LOOPS;
import static dev.weft.benchmarks.wide.Member.Feature.LOCAL_MEMORY;
import static dev.weft.benchmarks.wide.Member.Feature.RECORDS;
import static dev.weft.benchmarks.wide.Member.Feature.SUB_GROUPS;
import static dev.weft.benchmarks.wide.Member.Feature.VIEWS;

import dev.weft.benchmarks.Options;
import dev.weft.benchmarks.Sizes;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/** The suite's kernels. Each has the same name in Weft and in CUDA: this one, in camel case. */
@SuppressWarnings("ImmutableEnumChecker")
enum Member {
    HOTSPOT(RODINIA, Diffusion.class, Diffusion::hotspot, VIEWS, LOCAL_MEMORY),
    SRAD(RODINIA, Diffusion.class, Diffusion::srad, HEAVY_ARITHMETIC),
    KMEANS(RODINIA, Mining.class, Mining::kmeans),
    NEAREST(RODINIA, Mining.class, Mining::nearest, RECORDS),
    BFS(RODINIA, Searches.class, Searches::bfs, BYTES, IRREGULAR_LOOPS),
    TREE_SEARCH(RODINIA, Searches.class, Searches::treeSearch, IRREGULAR_LOOPS),
    ALIGNMENT(RODINIA, DynamicPrograms.class, DynamicPrograms::alignment, BYTES),
    BOX_FORCES(
            RODINIA,
            Molecules.class,
            Molecules::boxForces,
            DOUBLES,
            RECORDS,
            LOCAL_MEMORY,
            IRREGULAR_LOOPS,
            HEAVY_ARITHMETIC),
    GAUSSIAN(RODINIA, Solvers.class, Solvers::gaussian, VIEWS),
    EULER_FLUX(RODINIA, Fluids.class, Fluids::eulerFlux, RECORDS, HEAVY_ARITHMETIC),
    GEMM(POLYBENCH, Products.class, Products::gemm, VIEWS),
    SYR2K(POLYBENCH, Products.class, Products::syr2k, DOUBLES),
    GESUMMV(POLYBENCH, Products.class, Products::gesummv, DOUBLES),
    COVARIANCE(POLYBENCH, Mining.class, Mining::covariance, VIEWS),
    HEAT3D(POLYBENCH, Diffusion.class, Diffusion::heat3d, DOUBLES, VIEWS),
    FDTD(POLYBENCH, Fields.class, Fields::fdtd, VIEWS),
    ADI(POLYBENCH, Solvers.class, Solvers::adi, DOUBLES, VIEWS),
    FLOYD_WARSHALL(POLYBENCH, DynamicPrograms.class, DynamicPrograms::floydWarshall),
    TILED_GEMM(PARBOIL, Products.class, Products::tiledGemm, LOCAL_MEMORY),
    MRI_Q(PARBOIL, Imaging.class, Imaging::mriQ, RECORDS, HEAVY_ARITHMETIC),
    GRIDDING(PARBOIL, Imaging.class, Imaging::gridding, RECORDS, VIEWS, ATOMICS, IRREGULAR_LOOPS),
    SAD(PARBOIL, Imaging.class, Imaging::sad, BYTES, VIEWS),
    CUTOFF_POTENTIAL(PARBOIL, Molecules.class, Molecules::cutoffPotential, RECORDS, IRREGULAR_LOOPS, HEAVY_ARITHMETIC),
    LATTICE_BOLTZMANN(PARBOIL, Fluids.class, Fluids::latticeBoltzmann, BYTES, VIEWS),
    PAIR_ANGLES(PARBOIL, Tallies.class, Tallies::pairAngles, RECORDS, LOCAL_MEMORY, ATOMICS, IRREGULAR_LOOPS),
    JOINT_HISTOGRAM(PARBOIL, Tallies.class, Tallies::jointHistogram, BYTES, ATOMICS),
    LENNARD_JONES(MINI_APPS, Molecules.class, Molecules::lennardJones, DOUBLES, RECORDS, IRREGULAR_LOOPS),
    SPARSE_ROWS(MINI_APPS, Solvers.class, Solvers::sparseRows, DOUBLES, SUB_GROUPS, IRREGULAR_LOOPS),
    CROSS_SECTIONS(MINI_APPS, Neutrons.class, Neutrons::crossSections, DOUBLES, VIEWS, IRREGULAR_LOOPS),
    TRANSPORT(MINI_APPS, Neutrons.class, Neutrons::transport, DOUBLES, ATOMICS, IRREGULAR_LOOPS, HEAVY_ARITHMETIC),
    IDEAL_GAS(MINI_APPS, Hydrodynamics.class, Hydrodynamics::idealGas, DOUBLES),
    HEX_VOLUMES(MINI_APPS, Hydrodynamics.class, Hydrodynamics::hexVolumes, DOUBLES),
    DEPOSIT(MINI_APPS, Fields.class, Fields::deposit, DOUBLES, VIEWS, ATOMICS),
    SU3(MINI_APPS, Fields.class, Fields::su3, RECORDS),
    RMS_NORM(INFERENCE, TokenRows.class, TokenRows::rmsNorm, HALVES),
    SOFTMAX(INFERENCE, TokenRows.class, TokenRows::softmax, HEAVY_ARITHMETIC),
    ARGMAX(INFERENCE, TokenRows.class, TokenRows::argmax, RECORDS),
    GELU(INFERENCE, Activations.class, Activations::gelu, HEAVY_ARITHMETIC),
    SWIGLU(INFERENCE, Activations.class, Activations::swiglu, HALVES),
    ROTARY(INFERENCE, Attention.class, Attention::rotary, HALVES, VIEWS, HEAVY_ARITHMETIC),
    ATTENTION(
            INFERENCE, Attention.class, Attention::attention, HALVES, VIEWS, LOCAL_MEMORY, SUB_GROUPS, IRREGULAR_LOOPS),
    HALF_GEMV(INFERENCE, Weights.class, Weights::halfGemv, HALVES, SUB_GROUPS),
    INT4_GEMV(INFERENCE, Weights.class, Weights::int4Gemv, HALVES, BYTES, SUB_GROUPS),
    QUANTIZE(INFERENCE, Weights.class, Weights::quantize, BYTES, SUB_GROUPS);

    /** Where the kind of computation comes from. Each has a file of twins. */
    enum Family {
        RODINIA,
        POLYBENCH,
        PARBOIL,
        MINI_APPS,
        INFERENCE
    }

    enum Feature {
        DOUBLES,
        HALVES,
        BYTES,
        RECORDS,
        VIEWS,
        LOCAL_MEMORY,
        SUB_GROUPS,
        ATOMICS,
        IRREGULAR_LOOPS,
        HEAVY_ARITHMETIC
    }

    final Family family;
    final Class<?> owner;
    final Set<Feature> features;
    private final Function<Sizes, Case> maker;

    Member(Family family, Class<?> owner, Function<Sizes, Case> maker, Feature... features) {
        this.family = family;
        this.owner = owner;
        this.maker = maker;
        this.features = Set.of(features);
    }

    Case at(Sizes sizes) {
        return maker.apply(sizes);
    }

    String kernel() {
        return Pattern.compile("-(.)")
                .matcher(Options.spell(this))
                .replaceAll(match -> match.group(1).toUpperCase(Locale.ROOT));
    }

    /** The class that javac generated for the kernel as it is written. */
    Class<?> launchers() {
        return launchers(owner.getPackageName(), owner.getClassLoader());
    }

    Class<?> launchers(String inPackage, ClassLoader loader) {
        try {
            return loader.loadClass(inPackage + "." + owner.getSimpleName() + "Kernels");
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException("Weft's processor did not run on " + owner.getSimpleName(), e);
        }
    }
}
