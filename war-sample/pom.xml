<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.dialtap</groupId>
    <artifactId>dialtap-parent</artifactId>
    <version>1.0.0</version>
  </parent>

  <artifactId>dialtap-sample</artifactId>
  <packaging>war</packaging>
  <name>DialTap sample gateway</name>

  <dependencies>
    <dependency>
      <groupId>dev.dialtap</groupId>
      <artifactId>dialtap-interceptors</artifactId>
      <type>ejb</type>
      <scope>provided</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>
</project>
