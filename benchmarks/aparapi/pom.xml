<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.weft</groupId>
    <artifactId>weft-test-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../test/parent/pom.xml</relativePath>
  </parent>

  <artifactId>weft-benchmarks-aparapi</artifactId>
  <name>Weft benchmarks: Aparapi</name>
  <description>The benchmarks with Aparapi as a peer. It has no module-info, since it shares their package on the class path.</description>

  <properties>
    <args/>
    <skipBenchmarks>false</skipBenchmarks>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.weft</groupId>
      <artifactId>weft-benchmarks</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.aparapi</groupId>
      <artifactId>aparapi</artifactId>
      <version>3.0.0</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <executions>
          <execution>
            <id>benchmarks</id>
            <phase>compile</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <skip>${skipBenchmarks}</skip>
              <executable>${weft.java}</executable>
              <workingDirectory>${session.executionRootDirectory}</workingDirectory>
              <commandlineArgs>--enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow -XX:MaxRAMPercentage=75 -classpath %classpath dev.weft.benchmarks.AparapiMain ${args}</commandlineArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
