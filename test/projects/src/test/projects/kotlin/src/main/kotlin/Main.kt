import dev.weft.Device
import dev.weft.FloatArray as DeviceFloats
import dev.weft.Range

fun main() = Device.open().use { device ->
    val y = DeviceFloats.of(device, floatArrayOf(1f, 2f))
    OpsKernels.twice(device, Range.over(y), y)
    println("${y[1]} of ${y.toArray().toList()}")
}
