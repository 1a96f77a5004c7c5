<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.weft</groupId>
    <artifactId>weft-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>weft-test-parent</artifactId>
  <packaging>pom</packaging>
  <description>The parent of modules that have kernels and test them on every device.</description>

  <properties>
    <!-- The "processing" warning is about annotations that no processor claims, such as @Test. -->
    <weft.lint>-Xlint:all,-processing</weft.lint>
    <weft.icd.pocl>/etc/OpenCL/vendors/pocl.icd</weft.icd.pocl>
    <weft.icd.intel>/etc/OpenCL/vendors/intel-ocl-cpu.icd</weft.icd.intel>
    <weft.icd.other>${project.build.directory}/other-drivers</weft.icd.other>
    <!-- The exec plugin looks for this in the toolchain. -->
    <weft.java>java</weft.java>
    <weft.test.jvm>--enable-native-access=ALL-UNNAMED</weft.test.jvm>
    <!-- Where a driver runs the kernels, or they are tiny, the optimising JIT would only spend time on JUnit and javac. -->
    <weft.test.driverJvm>${weft.test.jvm} -XX:TieredStopAtLevel=1 -XX:+UseSerialGC</weft.test.driverJvm>
    <!-- The tests of weft-test that are left to weft-slow-tests on cpu and reference. -->
    <weft.test.ofCompiler>**/compiler/*Test.java, **/fuzz/*Test.java, **/spirv/*Test.java</weft.test.ofCompiler>
  </properties>

  <dependencies>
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
      <!-- One execution for each driver: CPU drivers that share a process hide each other's devices. -->
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <argLine>${weft.test.driverJvm}</argLine>
          <forkedProcessTimeoutInSeconds>900</forkedProcessTimeoutInSeconds>
          <environmentVariables>
            <WEFT_CACHE>${project.build.directory}/driver-cache</WEFT_CACHE>
          </environmentVariables>
          <systemPropertyVariables>
            <weft.test.devices>opencl</weft.test.devices>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <execution>
            <id>default-test</id>
            <configuration>
              <argLine>${weft.test.jvm}</argLine>
              <environmentVariables>
                <OCL_ICD_VENDORS>${project.build.directory}/no-driver.icd</OCL_ICD_VENDORS>
              </environmentVariables>
              <systemPropertyVariables>
                <weft.test.devices>cpu,reference</weft.test.devices>
              </systemPropertyVariables>
            </configuration>
          </execution>
          <execution>
            <id>other</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <groups>device</groups>
              <reportNameSuffix>other</reportNameSuffix>
              <environmentVariables>
                <OCL_ICD_VENDORS>${weft.icd.other}</OCL_ICD_VENDORS>
              </environmentVariables>
              <systemPropertyVariables>
                <weft.test.driver>other</weft.test.driver>
                <weft.test.devices>levelzero,opencl</weft.test.devices>
              </systemPropertyVariables>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Only Linux's loader can be told which driver to load. The two CPU drivers run in locales that break careless
         formatting of letter case and of numbers. -->
    <profile>
      <id>cpu-drivers</id>
      <activation>
        <os>
          <name>linux</name>
        </os>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-resources-plugin</artifactId>
            <executions>
              <execution>
                <id>collect-other-drivers</id>
                <phase>process-test-resources</phase>
                <goals>
                  <goal>copy-resources</goal>
                </goals>
                <configuration>
                  <outputDirectory>${project.build.directory}/other-drivers</outputDirectory>
                  <resources>
                    <resource>
                      <directory>/etc/OpenCL/vendors</directory>
                      <excludes>
                        <exclude>pocl.icd</exclude>
                        <exclude>intel-ocl-cpu.icd</exclude>
                      </excludes>
                    </resource>
                  </resources>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <executions>
              <execution>
                <id>pocl</id>
                <goals>
                  <goal>test</goal>
                </goals>
                <configuration>
                  <groups>device</groups>
                  <reportNameSuffix>pocl</reportNameSuffix>
                  <argLine>${weft.test.driverJvm} -Duser.language=tr -Duser.country=TR</argLine>
                  <environmentVariables>
                    <OCL_ICD_VENDORS>${weft.icd.pocl}</OCL_ICD_VENDORS>
                    <!-- So that shortcuts divide in batches, as they do on NVIDIA. -->
                    <POCL_EXTRA_BUILD_FLAGS>-DWEFT_QUICK_ARITHMETIC</POCL_EXTRA_BUILD_FLAGS>
                  </environmentVariables>
                  <systemPropertyVariables>
                    <weft.test.driver>pocl</weft.test.driver>
                  </systemPropertyVariables>
                </configuration>
              </execution>
              <execution>
                <id>intel</id>
                <goals>
                  <goal>test</goal>
                </goals>
                <configuration>
                  <groups>device</groups>
                  <reportNameSuffix>intel</reportNameSuffix>
                  <argLine>${weft.test.driverJvm} -Duser.language=de -Duser.country=DE</argLine>
                  <environmentVariables>
                    <OCL_ICD_VENDORS>${weft.icd.intel}</OCL_ICD_VENDORS>
                  </environmentVariables>
                  <systemPropertyVariables>
                    <weft.test.driver>intel</weft.test.driver>
                  </systemPropertyVariables>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>

    <profile>
      <id>drivers-from-environment</id>
      <activation>
        <property>
          <name>env.OCL_ICD_VENDORS</name>
        </property>
      </activation>
      <properties>
        <weft.icd.other>${env.OCL_ICD_VENDORS}</weft.icd.other>
      </properties>
    </profile>

    <!-- When Maven's own JDK will do there is no toolchain, and the java on the PATH may be older. -->
    <profile>
      <id>maven-on-jdk-25</id>
      <activation>
        <jdk>[25,)</jdk>
      </activation>
      <properties>
        <weft.java>${java.home}/bin/java</weft.java>
      </properties>
    </profile>

    <!-- For benchmarks/pack: gathers the jars that the tests need, and a launcher to run them without Maven. -->
    <profile>
      <id>pack</id>
      <dependencies>
        <dependency>
          <groupId>org.junit.platform</groupId>
          <artifactId>junit-platform-console</artifactId>
          <scope>test</scope>
        </dependency>
      </dependencies>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-dependency-plugin</artifactId>
            <version>3.11.0</version>
            <executions>
              <execution>
                <phase>package</phase>
                <goals>
                  <goal>copy-dependencies</goal>
                </goals>
                <configuration>
                  <outputDirectory>${pack.folder}</outputDirectory>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
