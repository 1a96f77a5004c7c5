package dev.weft.test;

import dev.weft.Device;
import dev.weft.DeviceInfo;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;

/** One run of a {@link DeviceTest}, and the device that it opens. */
final class OnDevice implements TestTemplateInvocationContext, ParameterResolver, AfterEachCallback {
    private final DeviceInfo info;
    private @Nullable Device device;

    OnDevice(DeviceInfo info) {
        this.info = info;
    }

    @Override
    public String getDisplayName(int invocationIndex) {
        return info.id() + " (" + info.name() + ")";
    }

    @Override
    public List<Extension> getAdditionalExtensions() {
        return List.of(this);
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == Device.class;
    }

    @Override
    public Device resolveParameter(ParameterContext parameter, ExtensionContext context) {
        if (device == null) {
            device = Device.open(info.id());
        }
        return device;
    }

    @Override
    public void afterEach(ExtensionContext context) {
        if (device != null) {
            device.close();
        }
    }
}
