<?xml version="1.0" encoding="UTF-8"?>
<!-- Eclipse and VS Code keep track of generated files themselves, and would mark these goals in the pom. -->
<lifecycleMappingMetadata>
  <pluginExecutions>
    <pluginExecution>
      <pluginExecutionFilter>
        <goals>
          <goal>sweep</goal>
          <goal>aot</goal>
          <goal>report</goal>
          <goal>test-jvm</goal>
        </goals>
      </pluginExecutionFilter>
      <action>
        <ignore/>
      </action>
    </pluginExecution>
  </pluginExecutions>
</lifecycleMappingMetadata>
