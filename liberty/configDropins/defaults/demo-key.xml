<?xml version="1.0" encoding="UTF-8"?>
<!-- The quick start's key. Everyone knows it, and it can read all logged bodies: delete this file for production. -->
<server>
  <variable name="gateway.keys.demo.key" defaultValue="demo-key"/>
  <variable name="gateway.keys.demo.project" defaultValue="demo"/>
  <variable name="gateway.keys.demo.roles" defaultValue="admin"/>
</server>
