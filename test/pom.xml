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
  <name>Weft test kit</name>
  <description>A JUnit extension that runs a test on each device, and the conformance suite for back ends.</description>

  <properties>
    <!-- Drivers build kernels on one thread, so each execution deals its classes out to two JVMs. This order starts the
         longest early, and leaves short ones to fill the end. -->
    <forkCount>2</forkCount>
    <surefire.runOrder>reversealphabetical</surefire.runOrder>
  </properties>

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
    <!-- Not weft itself, whose algorithms are tested with this module's extension. -->
    <dependency>
      <groupId>dev.weft</groupId>
      <artifactId>weft-backend-cpu</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.weft</groupId>
      <artifactId>weft-backend-cuda</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.weft</groupId>
      <artifactId>weft-backend-levelzero</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.weft</groupId>
      <artifactId>weft-backend-opencl</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <executions>
          <execution>
            <id>default-test</id>
            <configuration>
              <excludedGroups>cuda,levelzero</excludedGroups>
              <excludes>
                <exclude>${weft.test.ofCompiler}</exclude>
              </excludes>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <!-- The suite alone, which needs nothing but weft-test and a back end. -->
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <id>conformance</id>
            <!-- Before the timestamps are taken out of the jars. -->
            <phase>prepare-package</phase>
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

  <profiles>
    <!-- The conformance suite on every real Level Zero device, of which there must be one. It runs despite -DskipTests. -->
    <profile>
      <id>intel-hardware</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <executions>
              <execution>
                <id>intel-hardware</id>
                <goals>
                  <goal>test</goal>
                </goals>
                <configuration>
                  <skipTests>false</skipTests>
                  <groups>device</groups>
                  <includes>
                    <include>**/conformance/*Test.java</include>
                  </includes>
                  <reportNameSuffix>intel-hardware</reportNameSuffix>
                  <environmentVariables>
                    <ZE_ENABLE_VALIDATION_LAYER>1</ZE_ENABLE_VALIDATION_LAYER>
                    <ZE_ENABLE_PARAMETER_VALIDATION>1</ZE_ENABLE_PARAMETER_VALIDATION>
                  </environmentVariables>
                  <systemPropertyVariables>
                    <weft.test.driver>intel-hardware</weft.test.driver>
                    <weft.test.required>intel-hardware</weft.test.required>
                    <weft.test.devices>levelzero</weft.test.devices>
                  </systemPropertyVariables>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>

    <!-- The long form of the stress test; see docs/contributing/testing.md. The heap is fixed, so that growth is native memory's. -->
    <profile>
      <id>stress</id>
      <properties>
        <stress.seconds>600</stress.seconds>
        <stress.seed>1</stress.seed>
      </properties>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <executions>
              <execution>
                <id>stress</id>
                <phase>test</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <executable>${weft.java}</executable>
                  <classpathScope>test</classpathScope>
                  <commandlineArgs>--enable-native-access=ALL-UNNAMED -Xms1g -Xmx1g -XX:+AlwaysPreTouch -classpath %classpath dev.weft.test.stress.Stress ${stress.seconds} ${stress.seed}</commandlineArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
