<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.weft</groupId>
    <artifactId>weft-test-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../test/parent/pom.xml</relativePath>
  </parent>

  <artifactId>weft-algorithms</artifactId>
  <name>Weft algorithms</name>
  <description>Reductions, scans, sorting, tables, matrix products and Fourier transforms, written as Weft kernels.</description>

  <properties>
    <!-- The modules that are left all wait for this one, so it may have both cores. -->
    <forkCount>2</forkCount>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.weft</groupId>
      <artifactId>weft-dsl</artifactId>
      <version>${project.version}</version>
    </dependency>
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
    <dependency>
      <groupId>dev.weft</groupId>
      <artifactId>weft-test</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <id>levelzero-test-driver</id>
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
                <id>levelzero</id>
                <phase>test</phase>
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
                  <!-- An interpreter takes minutes over the rest, which -Dtest=... runs. -->
                  <includes>
                    <include>**/AttentionTest.java</include>
                    <include>**/FftTest.java</include>
                    <include>**/FormatOneTest.java</include>
                    <include>**/GroupingTest.java</include>
                    <include>**/MapsTest.java</include>
                    <include>**/MatmulTest.java</include>
                    <include>**/MatvecTest.java</include>
                    <include>**/NarrowMatmulTest.java</include>
                    <include>**/OwnOperatorsTest.java</include>
                    <include>**/RecordedCallsTest.java</include>
                    <include>**/TablesTest.java</include>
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
