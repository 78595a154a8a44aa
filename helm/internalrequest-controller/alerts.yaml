- alert: KeelsonInternalRequestReconcileErrors
  expr: sum by (controller) (rate(controller_runtime_reconcile_errors_total{$scope}[5m])) > 0
  for: 15m
  labels:
    severity: warning
  annotations:
    summary: The {{ $labels.controller }} controller keeps failing.
