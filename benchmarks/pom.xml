<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.weft</groupId>
    <artifactId>weft-test-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../test/parent/pom.xml</relativePath>
  </parent>

  <artifactId>weft-benchmarks</artifactId>
  <name>Weft benchmarks</name>
  <description>Weft against its peers, in the same run.</description>

  <dependencies>
    <dependency>
      <groupId>dev.weft</groupId>
      <artifactId>weft</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.weft</groupId>
      <artifactId>weft-examples</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <!-- The wide suite compiles its kernels again, with other options. -->
      <groupId>dev.weft</groupId>
      <artifactId>weft-processor</artifactId>
      <version>${project.version}</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <!-- For the LWJGL that it brings, which the hand-written side calls directly. -->
      <groupId>dev.weft</groupId>
      <artifactId>weft-backend-opencl</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.weft</groupId>
      <artifactId>weft-test</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
      </resource>
      <resource>
        <directory>src/main/java/dev/weft/benchmarks/wide</directory>
        <targetPath>dev/weft/benchmarks/wide/sources</targetPath>
      </resource>
    </resources>
  </build>

  <profiles>
    <!-- mvn -q -Pbenchmarks compile -Dargs="matmul" -->
    <profile>
      <id>benchmarks</id>
      <properties>
        <args/>
      </properties>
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
                  <executable>${weft.java}</executable>
                  <workingDirectory>${session.executionRootDirectory}</workingDirectory>
                  <environmentVariables>
                    <WEFT_CACHE>${project.build.directory}/benchmark-cache</WEFT_CACHE>
                  </environmentVariables>
                  <commandlineArgs>--enable-native-access=ALL-UNNAMED --add-modules=jdk.incubator.vector -XX:MaxRAMPercentage=75 -classpath %classpath dev.weft.benchmarks.Main ${args}</commandlineArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>

    <profile>
      <id>cuda-test-driver</id>
      <activation>
        <os>
          <name>linux</name>
        </os>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <executions>
              <execution>
                <id>cuda</id>
                <phase>test</phase>
                <configuration>
                  <includes>
                    <include>**/HostCostsTest.java</include>
                    <include>**/TileProblemsTest.java</include>
                  </includes>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
