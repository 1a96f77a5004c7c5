package dev.weft.internal.driver;

/** A back end that can start on a device while it is still listing them. */
public interface EagerBackend {
    /** Called before the devices are listed in order to open this one. The id is in lower case, and may be no device's. */
    void expect(String id);
}
