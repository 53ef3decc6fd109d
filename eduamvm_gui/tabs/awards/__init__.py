"""The Awards tab: the policy beside its conclusion, chart and lists."""
