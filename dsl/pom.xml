<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.weft</groupId>
    <artifactId>weft-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>weft-dsl</artifactId>
  <name>Weft API and run time</name>
  <description>The public API, launch planning, lifetime and ordering, and the back end interface.</description>

  <properties>
    <!-- The "processing" warning is about annotations that no processor claims, such as @NullMarked. -->
    <weft.lint>-Xlint:all,-processing</weft.lint>
  </properties>

  <dependencies>
    <!-- Stores the library's device code in the jar. -->
    <dependency>
      <groupId>dev.weft</groupId>
      <artifactId>weft-processor</artifactId>
      <version>${project.version}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <annotationProcessorPaths combine.children="append">
            <path>
              <groupId>dev.weft</groupId>
              <artifactId>weft-processor</artifactId>
              <version>${project.version}</version>
            </path>
          </annotationProcessorPaths>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
