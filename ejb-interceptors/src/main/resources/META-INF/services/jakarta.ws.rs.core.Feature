dev.dialtap.web.AnalyticsFeature
