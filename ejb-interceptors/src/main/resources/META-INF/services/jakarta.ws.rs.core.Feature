dev.dialtap.internal.web.AnalyticsFeature
