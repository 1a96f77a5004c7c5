package dev.weft.internal.library;

import dev.weft.DeviceCode;

/** Constants and polynomials. {@code TermsGenerator} writes this file. */
@DeviceCode
final class DoubleTerms {
    static final DoublePair LN_2 = new DoublePair(0.6931471805599453, 2.3190468138462996E-17);
    static final DoublePair LOG2_E = new DoublePair(1.4426950408889634, 2.0355273740931033E-17);
    static final double TANH_BEND = 0.875;
    static final DoublePair LOG10_E = new DoublePair(0.4342944819032518, 1.098319650216765E-17);
    static final DoublePair THIRD = new DoublePair(0.3333333333333333, 1.850371707708594E-17);
    static final double LOG_LEAST = 0.66796875;
    static final double ATANH_LEAST = 0.70703125;
    static final DoublePair HALF_PI = new DoublePair(1.5707963267948966, 6.123233995736766E-17);
    static final double HALF_PI_REST = -1.4973849048591698E-33;
    static final double TWO_OVER_PI = 0.6366197723675814;
    static final double ATAN_BEND = 0.4150390625;
    static final double ERF_END = 6.0;
    static final double ERFC_START = 0.4375;
    static final double ERFC_END = 27.5;

    private DoubleTerms() {}

    /** (exp(x) - 1 - x) / x². */
    static double exp(double x) {
        double p8 = Math.fma(2.477079874552146E-8, x, 2.7628584575722925E-7);
        double p7 = Math.fma(p8, x, 2.7558326110010967E-6);
        double p6 = Math.fma(p7, x, 2.480149851180613E-5);
        double p5 = Math.fma(p6, x, 1.9841268658638E-4);
        double p4 = Math.fma(p5, x, 0.0013888888937343016);
        double p3 = Math.fma(p4, x, 0.008333333333896466);
        double p2 = Math.fma(p3, x, 0.04166666666656062);
        double p1 = Math.fma(p2, x, 0.16666666666665766);
        return Math.fma(p1, x, 0.5000000000000006);
    }

    /** (2^x - 1) / x. */
    static double exp2(double x) {
        double p9 = Math.fma(4.54934312443811E-10, x, 7.074486774172328E-9);
        double p8 = Math.fma(p9, x, 1.0177410558753763E-7);
        double p7 = Math.fma(p8, x, 1.321543095400557E-6);
        double p6 = Math.fma(p7, x, 1.5252735465765E-5);
        double p5 = Math.fma(p6, x, 1.5403530466146152E-4);
        double p4 = Math.fma(p5, x, 0.0013333558144611247);
        double p3 = Math.fma(p4, x, 0.009618129107586965);
        double p2 = Math.fma(p3, x, 0.055504108664830035);
        double p1 = Math.fma(p2, x, 0.24022650695910147);
        return Math.fma(p1, x, 0.6931471805599452);
    }

    /** (exp(x) - 1 - x - x² / 2) / x³. */
    static double expm1(double x) {
        double p8 = Math.fma(2.050017045007735E-9, x, 2.511218610834476E-8);
        double p7 = Math.fma(p8, x, 2.75585989584215E-7);
        double p6 = Math.fma(p7, x, 2.755723471636884E-6);
        double p5 = Math.fma(p6, x, 2.48015858232975E-5);
        double p4 = Math.fma(p5, x, 1.984126989610978E-4);
        double p3 = Math.fma(p4, x, 0.0013888888889586038);
        double p2 = Math.fma(p3, x, 0.008333333333317403);
        double p1 = Math.fma(p2, x, 0.04166666666666556);
        return Math.fma(p1, x, 0.16666666666666682);
    }

    /** (tanh(r) - r) / r³, where x = r². */
    static double tanh(double x) {
        double p12 = Math.fma(3.2653224479872733E-7, x, -2.6672787498682737E-6);
        double p11 = Math.fma(p12, x, 1.1353520676493645E-5);
        double p10 = Math.fma(p11, x, -3.5279314033687115E-5);
        double p9 = Math.fma(p10, x, 9.435683023184538E-5);
        double p8 = Math.fma(p9, x, -2.379289362579584E-4);
        double p7 = Math.fma(p8, x, 5.896156653761864E-4);
        double p6 = Math.fma(p7, x, -0.0014557321283974944);
        double p5 = Math.fma(p6, x, 0.0035921100293277866);
        double p4 = Math.fma(p5, x, -0.008863233357402495);
        double p3 = Math.fma(p4, x, 0.021869488366442664);
        double p2 = Math.fma(p3, x, -0.05396825396047594);
        double p1 = Math.fma(p2, x, 0.13333333333316227);
        return Math.fma(p1, x, -0.3333333333333323);
    }

    /** -2 / (1 + x). */
    static double tanhTail(double x) {
        double p10 = Math.fma(0.6961970329284668, x, -1.4773931503295898);
        double p9 = Math.fma(p10, x, 1.8647394180297852);
        double p8 = Math.fma(p9, x, -1.976430892944336);
        double p7 = Math.fma(p8, x, 1.9971704483032227);
        double p6 = Math.fma(p7, x, -1.9997644424438477);
        double p5 = Math.fma(p6, x, 1.9999865218696116);
        double p4 = Math.fma(p5, x, -1.9999994833305135);
        double p3 = Math.fma(p4, x, 1.9999999873470906);
        double p2 = Math.fma(p3, x, -1.9999999998176754);
        double p1 = Math.fma(p2, x, 1.9999999999986677);
        return Math.fma(p1, x, -1.9999999999999964);
    }

    /** (log(1 + x) - x) / x². */
    static double log(double x) {
        double p18 = Math.fma(0.07686477899551392, x, -0.08729404211044312);
        double p17 = Math.fma(p18, x, 0.04623553156852722);
        double p16 = Math.fma(p17, x, -0.045152634382247925);
        double p15 = Math.fma(p16, x, 0.05946788191795349);
        double p14 = Math.fma(p15, x, -0.06404656171798706);
        double p13 = Math.fma(p14, x, 0.06664270162582397);
        double p12 = Math.fma(p13, x, -0.0712900161743164);
        double p11 = Math.fma(p12, x, 0.07692199945449829);
        double p10 = Math.fma(p11, x, -0.08334112167358398);
        double p9 = Math.fma(p10, x, 0.09090924263000488);
        double p8 = Math.fma(p9, x, -0.09999972581863403);
        double p7 = Math.fma(p8, x, 0.1111111044883728);
        double p6 = Math.fma(p7, x, -0.1250000058210578);
        double p5 = Math.fma(p6, x, 0.142857142995874);
        double p4 = Math.fma(p5, x, -0.16666666659823723);
        double p3 = Math.fma(p4, x, 0.1999999999986692);
        double p2 = Math.fma(p3, x, -0.25000000000037337);
        double p1 = Math.fma(p2, x, 0.3333333333333376);
        return Math.fma(p1, x, -0.4999999999999994);
    }

    /** (2 atanh(r) - 2 r - 2 r³ / 3) / r⁵, where x = r². */
    static double atanh(double x) {
        double p6 = Math.fma(0.1381669044494629, x, 0.11438119411468506);
        double p5 = Math.fma(p6, x, 0.133489727973938);
        double p4 = Math.fma(p5, x, 0.15384197235107422);
        double p3 = Math.fma(p4, x, 0.18181824684143066);
        double p2 = Math.fma(p3, x, 0.22222222164727232);
        double p1 = Math.fma(p2, x, 0.28571428571690255);
        return Math.fma(p1, x, 0.3999999999999954);
    }

    /** (cos(r) - 1) / r² or (sin(r) - r) / r³, where x = r². */
    static double cosineOrSine(boolean cos, double x) {
        double p5 =
                Math.fma(cos ? -1.1299065849623702E-11 : 0.0, x, cos ? 2.08743955454338E-9 : 1.5895595950610186E-10);
        double p4 = Math.fma(p5, x, cos ? -2.755730292847147E-7 : -2.5050738372556225E-8);
        double p3 = Math.fma(p4, x, cos ? 2.4801587240569094E-5 : 2.7557313570868707E-6);
        double p2 = Math.fma(p3, x, cos ? -0.0013888888888764865 : -1.9841269829464007E-4);
        double p1 = Math.fma(p2, x, cos ? 0.04166666666666538 : 0.008333333333321957);
        return Math.fma(p1, x, cos ? -0.49999999999999994 : -0.1666666666666663);
    }

    /** (sin(r) - r + r³ / 6) / r⁵, where x = r². */
    static double sineTail(double x) {
        double p4 = Math.fma(-7.563780331232284E-13, x, 1.6058065988033832E-10);
        double p3 = Math.fma(p4, x, -2.5052102614608884E-8);
        double p2 = Math.fma(p3, x, 2.7557319206057767E-6);
        double p1 = Math.fma(p2, x, -1.984126984124243E-4);
        return Math.fma(p1, x, 0.008333333333333318);
    }

    /** (cos(r) - 1 + r² / 2) / r⁴, where x = r². */
    static double cosineTail(double x) {
        double p4 = Math.fma(-1.1288962820099613E-11, x, 2.087427120045504E-9);
        double p3 = Math.fma(p4, x, -2.755730292847147E-7);
        double p2 = Math.fma(p3, x, 2.4801587246911298E-5);
        double p1 = Math.fma(p2, x, -0.001388888888880011);
        return Math.fma(p1, x, 0.04166666666666613);
    }

    /** (asin(r) - r) / r³, where x = r². */
    static double asin(double x) {
        double p11 = Math.fma(0.032650649547576904, x, -0.021038010716438293);
        double p10 = Math.fma(p11, x, 0.021738484501838684);
        double p9 = Math.fma(p10, x, 0.0036917515099048615);
        double p8 = Math.fma(p9, x, 0.01078478991985321);
        double p7 = Math.fma(p8, x, 0.01139795035123825);
        double p6 = Math.fma(p7, x, 0.013980962336063385);
        double p5 = Math.fma(p6, x, 0.017351597547531128);
        double p4 = Math.fma(p5, x, 0.02237221598625183);
        double p3 = Math.fma(p4, x, 0.03038194266314605);
        double p2 = Math.fma(p3, x, 0.044642857175809514);
        double p1 = Math.fma(p2, x, 0.07499999999969134);
        return Math.fma(p1, x, 0.16666666666666768);
    }

    /** (atan(r) - r) / r³, where x = r². */
    static double atan(double x) {
        double p9 = Math.fma(-0.01653820276260376, x, 0.036771804094314575);
        double p8 = Math.fma(p9, x, -0.04986613988876343);
        double p7 = Math.fma(p8, x, 0.05835762619972229);
        double p6 = Math.fma(p7, x, -0.06661373376846313);
        double p5 = Math.fma(p6, x, 0.07691901922225952);
        double p4 = Math.fma(p5, x, -0.09090888500213623);
        double p3 = Math.fma(p4, x, 0.1111111044883728);
        double p2 = Math.fma(p3, x, -0.14285714273271977);
        double p1 = Math.fma(p2, x, 0.1999999999988345);
        return Math.fma(p1, x, -0.3333333333333296);
    }

    /** erf(r) / r - 1, where x = r². */
    static double erf(double x) {
        double p10 = Math.fma(-7.657394718307842E-10, x, 1.364974622219961E-8);
        double p9 = Math.fma(p10, x, -1.619335989744286E-7);
        double p8 = Math.fma(p9, x, 1.644563781155739E-6);
        double p7 = Math.fma(p8, x, -1.492461160523817E-5);
        double p6 = Math.fma(p7, x, 1.2055289698764682E-4);
        double p5 = Math.fma(p6, x, -8.54832585901022E-4);
        double p4 = Math.fma(p5, x, 0.005223977606282438);
        double p3 = Math.fma(p4, x, -0.026866170643395516);
        double p2 = Math.fma(p3, x, 0.11283791670948208);
        double p1 = Math.fma(p2, x, -0.37612638903183704);
        return Math.fma(p1, x, 0.1283791670955126);
    }

    /** log2(erfc(1 + x)). */
    static double erfcExponent(double x) {
        double p16 = Math.fma(-7.505621124614947E-12, x, 1.8278745184119316E-10);
        double p15 = Math.fma(p16, x, -2.0073969153600046E-9);
        double p14 = Math.fma(p15, x, 1.2897984902338067E-8);
        double p13 = Math.fma(p14, x, -5.052075380262977E-8);
        double p12 = Math.fma(p13, x, 9.003298373500002E-8);
        double p11 = Math.fma(p12, x, 2.8315025701886043E-7);
        double p10 = Math.fma(p11, x, -3.0582232284359634E-6);
        double p9 = Math.fma(p10, x, 1.3934608432464302E-5);
        double p8 = Math.fma(p9, x, -3.9225968066602945E-5);
        double p7 = Math.fma(p8, x, 3.793000360019505E-5);
        double p6 = Math.fma(p7, x, 3.4237815998494625E-4);
        double p5 = Math.fma(p6, x, -0.0028535090386867523);
        double p4 = Math.fma(p5, x, 0.014475749956016564);
        double p3 = Math.fma(p4, x, -0.05995999002764027);
        double p2 = Math.fma(p3, x, -1.216346657686556);
        double p1 = Math.fma(p2, x, -3.8072253458535985);
        return Math.fma(p1, x, -2.6684166967815997);
    }

    /** erfc(r) exp(r²) (r + ½) - ⅝, where x = (r - 3) / (r + 3). */
    static double erfcFactor(double x) {
        double p20 = Math.fma(-9.59621360152596E-9, x, 1.3014414435019717E-8);
        double p19 = Math.fma(p20, x, 6.180920308906934E-8);
        double p18 = Math.fma(p19, x, -6.565562671312364E-8);
        double p17 = Math.fma(p18, x, -3.228294644941343E-7);
        double p16 = Math.fma(p17, x, 1.786920620361343E-7);
        double p15 = Math.fma(p16, x, 1.7466682038502768E-6);
        double p14 = Math.fma(p15, x, -3.6804294722969644E-7);
        double p13 = Math.fma(p14, x, -1.0054864105768502E-5);
        double p12 = Math.fma(p13, x, 2.476179361110553E-6);
        double p11 = Math.fma(p12, x, 6.25509419478476E-5);
        double p10 = Math.fma(p11, x, -5.2580347983166575E-5);
        double p9 = Math.fma(p10, x, -3.899163566529751E-4);
        double p8 = Math.fma(p9, x, 9.443452581763268E-4);
        double p7 = Math.fma(p8, x, 0.0012646959314438035);
        double p6 = Math.fma(p7, x, -0.011885257466954253);
        double p5 = Math.fma(p6, x, 0.03415401367059335);
        double p4 = Math.fma(p5, x, -0.05963683170728455);
        double p3 = Math.fma(p4, x, 0.06482257935141983);
        double p2 = Math.fma(p3, x, -0.023781147176732274);
        double p1 = Math.fma(p2, x, -0.06781055306229093);
        return Math.fma(p1, x, 0.001504029134864847);
    }
}
