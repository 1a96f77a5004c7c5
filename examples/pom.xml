<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.weft</groupId>
    <artifactId>weft-test-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../test/parent/pom.xml</relativePath>
  </parent>

  <artifactId>weft-examples</artifactId>
  <name>Weft examples</name>
  <description>Kernels to learn from, and a demo that runs them.</description>

  <dependencies>
    <dependency>
      <groupId>dev.weft</groupId>
      <artifactId>weft</artifactId>
      <version>${project.version}</version>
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
                <configuration>
                  <includes>
                    <include>**/PendulumsTest.java</include>
                    <include>**/ocean/*Test.java</include>
                  </includes>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <!-- mvn -q -Pdemo compile [-Dexample=ocean.Eddies -Dargs="64 double"] -->
    <profile>
      <id>demo</id>
      <properties>
        <example>Demo</example>
        <args/>
      </properties>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <executions>
              <execution>
                <id>demo</id>
                <phase>compile</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <executable>${weft.java}</executable>
                  <workingDirectory>${session.executionRootDirectory}</workingDirectory>
                  <commandlineArgs>--enable-native-access=ALL-UNNAMED --add-modules=jdk.incubator.vector -classpath %classpath dev.weft.examples.${example} ${args}</commandlineArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
