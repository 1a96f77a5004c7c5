package dev.weft.test;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Runs a test method once on each device, which it takes as a {@link dev.weft.Device} parameter. The device is opened
 * for the test and closed after it, which frees the test's arrays and reports any fault that the test did not see.
 *
 * <p>These JUnit configuration parameters, or system properties, choose the devices:
 *
 * <ul>
 *   <li>{@code weft.test.devices}: ids and back ends, such as {@code cpu,opencl}. The default is every device. If none
 *       of them is present, the test is skipped.
 *   <li>{@code weft.test.driver}: a name for the driver that this JVM was given, such as {@code pocl}.
 *   <li>{@code weft.test.required}: the names of the drivers whose absence is a failure, not a skip.
 * </ul>
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
@Tag("device")
@TestTemplate
@ExtendWith(EachDevice.class)
@SuppressWarnings("exports") // Only JUnit needs the extension, and the package is open to it.
public @interface DeviceTest {}
