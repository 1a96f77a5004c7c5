package dev.weft.test;

import dev.weft.Device;
import dev.weft.DeviceInfo;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;

/** Turns a {@link DeviceTest} into one invocation for each selected device. */
final class EachDevice implements ExecutionCondition, TestTemplateInvocationContextProvider {
    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
        DeviceSelection selection = DeviceSelection.read(context::getConfigurationParameter);
        List<String> present = Device.list().stream().map(DeviceInfo::id).toList();
        if (present.stream().anyMatch(selection::includes)) {
            return ConditionEvaluationResult.enabled("A device is present");
        }
        if (selection.required()) {
            throw new ExtensionConfigurationException(selection.absence(present) + ". It is in weft.test.required.");
        }
        return ConditionEvaluationResult.disabled(selection.absence(present));
    }

    @Override
    public boolean supportsTestTemplate(ExtensionContext context) {
        return true;
    }

    @Override
    public Stream<TestTemplateInvocationContext> provideTestTemplateInvocationContexts(ExtensionContext context) {
        DeviceSelection selection = DeviceSelection.read(context::getConfigurationParameter);
        return Device.list().stream()
                .filter(device -> selection.includes(device.id()))
                .map(OnDevice::new);
    }
}
