# Merge into Argo CD's ConfigMap:
#   kubectl -n argocd patch configmap argocd-cm --patch-file argocd-cm.yaml
data:
  resource.customizations.health.gitlab.com_GitLab: |
    local status = obj.status
    if status == nil or status.observedGeneration ~= obj.metadata.generation then
      return { status = "Progressing", message = "Waiting for gitlab-status" }
    end

    local conditions = {}
    for _, condition in ipairs(status.conditions) do
      conditions[condition.type] = condition
    end
    local underWay = {
      InstallationNotFound = true, NotFound = true, Starting = true, ExternalNotObserved = true,
      MigrationsRunning = true, PostMigrationsPending = true,
      Upgrading = true, RollingOut = true, RolloutPaused = true, VersionMismatch = true,
    }
    local function heldUpBy(condition)
      local health = underWay[condition.reason] and "Progressing" or "Degraded"
      return { status = health, message = condition.message }
    end

    -- Degraded fails a sync, and every install and upgrade starts a backend.
    local backendsOf = {
      DatabaseNotResponding = { Database = true }, RedisNotResponding = { Redis = true },
      GitalyNotResponding = { Gitaly = true, GitalyRouter = true },
      ObjectStorageNotResponding = { ObjectStorage = true },
    }
    local function backendIsStarting()
      local backends = backendsOf[conditions.Ready.reason]
      if backends == nil or conditions.MigrationsComplete.reason == "MigrationsFailed" then
        return false
      end
      for _, component in ipairs(status.componentStatuses) do
        if backends[component.name] and component.waiting and component.waiting.reason == "Starting" then
          return true
        end
      end
      return conditions.Progressing.reason == "Upgrading"
    end

    local isProbed = obj.spec.probe == nil or obj.spec.probe.enabled ~= false
    if backendIsStarting() then
      return { status = "Progressing", message = conditions.Ready.message }
    elseif conditions.Ready.status ~= "True" then
      return heldUpBy(conditions.Ready)
    elseif conditions.MigrationsComplete.status == "False" then
      return heldUpBy(conditions.MigrationsComplete)
    elseif conditions.Progressing.reason ~= "UpToDate" then
      return heldUpBy(conditions.Progressing)
    elseif conditions.MigrationsComplete.status ~= "True" then
      return heldUpBy(conditions.MigrationsComplete)
    elseif conditions.Degraded.reason == "ProbeTimedOut" then
      return heldUpBy(conditions.Degraded)
    elseif isProbed and conditions.PersistentBackendsReady.status == "Unknown" then
      return heldUpBy(conditions.PersistentBackendsReady)
    end
    return { status = "Healthy", message = conditions.Progressing.message }
