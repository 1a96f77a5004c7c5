<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.weft</groupId>
    <artifactId>weft-test-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>parent/pom.xml</relativePath>
  </parent>

  <artifactId>weft-test</artifactId>
  <description>A JUnit extension that runs a test on each device, and the conformance suite for back ends.</description>

  <dependencies>
    <dependency>
      <groupId>dev.weft</groupId>
      <artifactId>weft-dsl</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter-api</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.weft</groupId>
      <artifactId>weft</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- The suite alone, which needs nothing but weft-test and a back end. -->
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <id>conformance</id>
            <goals>
              <goal>test-jar</goal>
            </goals>
            <configuration>
              <classifier>conformance</classifier>
              <includes>
                <include>dev/weft/test/conformance/**</include>
                <include>META-INF/weft/dev.weft.test.conformance.*</include>
                <include>META-INF/weft/dev.weft.test.conformance.*/**</include>
              </includes>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
