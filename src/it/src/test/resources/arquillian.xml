<?xml version="1.0" encoding="UTF-8"?>
<arquillian xmlns="http://jboss.org/schema/arquillian">
  <container qualifier="liberty" default="true">
    <configuration>
      <property name="wlpHome">${liberty.home}</property>
      <property name="usrDir">${root.dir}/src/it/target/test-classes/arquillian</property>
      <property name="serverName">arquillian</property>
      <property name="httpPort">${arquillian.port}</property>
      <property name="javaVmArguments">-XX:TieredStopAtLevel=1 -Dhttp.port=${arquillian.port}</property>
      <property name="serverStartTimeout">300</property>
      <property name="appDeployTimeout">180</property>
      <property name="appUndeployTimeout">60</property>
    </configuration>
  </container>
</arquillian>
