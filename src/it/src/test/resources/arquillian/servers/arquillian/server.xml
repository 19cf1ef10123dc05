<?xml version="1.0" encoding="UTF-8"?>
<server>
  <featureManager>
    <feature>microProfile-7.1</feature>
    <feature>servlet-6.0</feature>
    <feature>enterpriseBeansLite-4.0</feature>
    <feature>mpContextPropagation-1.3</feature>
    <feature>localConnector-1.0</feature>
  </featureManager>
  <httpEndpoint id="defaultHttpEndpoint" host="localhost" httpPort="${http.port}" httpsPort="-1"/>
</server>
