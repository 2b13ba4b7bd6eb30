# Valid values for the parts of an object that a spec can fill in. The comparison adds one to an object and damages it.
# `at` is a path from the pod spec, or from the object where `kind` is given. A final `-` appends to a list.
- at: [volumes, '-']
  values:
    - {name: extra, emptyDir: {medium: Memory, sizeLimit: 1Gi}}
    - {name: extra, hostPath: {path: /srv/data, type: Directory}}
    - {name: extra, secret: {secretName: extra, defaultMode: 420, optional: true, items: [{key: a, path: a.txt, mode: 256}]}}
    - {name: extra, configMap: {name: extra, defaultMode: 493, items: [{key: a, path: dir/a.txt}]}}
    - {name: extra, persistentVolumeClaim: {claimName: extra, readOnly: true}}
    - {name: extra, nfs: {server: nfs.example.com, path: /export}}
    - {name: extra, csi: {driver: secrets-store.csi.k8s.io, volumeAttributes: {a: b}, nodePublishSecretRef: {name: a}}}
    - name: extra
      downwardAPI:
        items:
          - {path: labels, fieldRef: {fieldPath: metadata.labels}}
          - {path: cpu, mode: 256, resourceFieldRef: {containerName: web, resource: limits.cpu, divisor: 1m}}
    - name: extra
      projected:
        defaultMode: 420
        sources:
          - secret: {name: a, items: [{key: a, path: a}]}
          - configMap: {name: b, items: [{key: b, path: b}]}
          - downwardAPI: {items: [{path: c, fieldRef: {fieldPath: "metadata.annotations['a']"}}]}
          - serviceAccountToken: {path: token, expirationSeconds: 3600, audience: vault}
    - name: extra
      ephemeral:
        volumeClaimTemplate:
          metadata: {labels: {a: b}}
          spec:
            accessModes: [ReadWriteOnce]
            storageClassName: fast
            resources: {requests: {storage: 1Gi}}
            dataSource: {kind: PersistentVolumeClaim, name: origin}
    - {name: extra, image: {reference: registry.example.com/data:1}}
- at: [volumes, '-']
  values:
    - {name: extra, awsElasticBlockStore: {volumeID: vol-1, partition: 1}}
    - {name: extra, azureDisk: {diskName: a, diskURI: 'https://example.com/a.vhd', cachingMode: None, kind: Shared}}
    - {name: extra, azureDisk: {diskName: a, diskURI: /subscriptions/a, kind: Managed}}
    - {name: extra, azureFile: {secretName: a, shareName: b}}
    - {name: extra, cephfs: {monitors: ['192.0.2.1:6789']}}
    - {name: extra, cinder: {volumeID: a, secretRef: {name: a}}}
    - {name: extra, fc: {targetWWNs: [a], lun: 1}}
    - {name: extra, fc: {wwids: [a]}}
    - {name: extra, flexVolume: {driver: example.com/a, options: {a: b}}}
    - {name: extra, flocker: {datasetName: a}}
    - {name: extra, gcePersistentDisk: {pdName: a, partition: 1}}
    - {name: extra, gitRepo: {repository: 'https://example.com/a.git', directory: a}}
    - {name: extra, glusterfs: {endpoints: a, path: b}}
    - {name: extra, iscsi: {targetPortal: '192.0.2.1:3260', iqn: 'iqn.2020-01.com.example:a', lun: 1, initiatorName: eui.0123456789abcdef}}
    - {name: extra, photonPersistentDisk: {pdID: a}}
    - {name: extra, portworxVolume: {volumeID: a}}
    - {name: extra, quobyte: {registry: 'a:1,b:2', volume: a, tenant: a}}
    - {name: extra, rbd: {monitors: [a], image: a}}
    - {name: extra, scaleIO: {gateway: a, system: a, volumeName: a}}
    - {name: extra, storageos: {volumeName: a, volumeNamespace: a, secretRef: {name: a}}}
    - {name: extra, vsphereVolume: {volumePath: a}}
- at: [containers, 0, volumeMounts, '-']
  values:
    - {name: spare, mountPath: /opt/a, subPath: a, readOnly: true, recursiveReadOnly: Enabled}
    - {name: spare, mountPath: /opt/a, subPathExpr: $(a)/b, mountPropagation: HostToContainer}
- at: [containers, 0, env, '-']
  values:
    - {name: EXTRA, value: a}
    - {name: EXTRA, valueFrom: {secretKeyRef: {name: a, key: b, optional: true}}}
    - {name: EXTRA, valueFrom: {configMapKeyRef: {name: a, key: b}}}
    - {name: EXTRA, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: status.podIP}}}
    - {name: EXTRA, valueFrom: {fieldRef: {fieldPath: "metadata.labels['app']"}}}
    - {name: EXTRA, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 1Mi}}}
- at: [containers, 0, envFrom]
  values:
    - [{prefix: A_, configMapRef: {name: a}}, {secretRef: {name: b, optional: true}}]
- at: [containers, 0, resources]
  values:
    - {requests: {cpu: 500m, memory: 1Gi, ephemeral-storage: 1G}, limits: {cpu: 1, memory: 2Gi}}
    - {requests: {example.com/gpu: 1, hugepages-2Mi: 4Mi}, limits: {example.com/gpu: '1', hugepages-2Mi: 4Mi, memory: 1Gi}}
- at: [containers, 0, securityContext]
  values:
    - {runAsUser: 26, runAsNonRoot: true, allowPrivilegeEscalation: false, capabilities: {drop: [ALL], add: [CHOWN]}}
    - {privileged: true, procMount: Default, seccompProfile: {type: Localhost, localhostProfile: a.json}}
    - {appArmorProfile: {type: RuntimeDefault}, seLinuxOptions: {level: s0}, windowsOptions: {runAsUserName: a}}
- at: [containers, 0, livenessProbe]
  values:
    - {httpGet: {path: /, port: http, scheme: HTTP, httpHeaders: [{name: Host, value: a}]}, periodSeconds: 5}
    - {tcpSocket: {port: 8052}, successThreshold: 1, terminationGracePeriodSeconds: 5}
    - {grpc: {port: 8052}, failureThreshold: 3}
- at: [containers, 0, readinessProbe]
  values:
    - {exec: {command: [cat, /ready]}, successThreshold: 2, timeoutSeconds: 1}
- at: [securityContext]
  values:
    - {runAsUser: 1000, runAsGroup: 0, fsGroup: 0, fsGroupChangePolicy: OnRootMismatch, supplementalGroups: [1, 2]}
    - {sysctls: [{name: net.core.somaxconn, value: '1024'}], seccompProfile: {type: RuntimeDefault}}
    - {appArmorProfile: {type: Localhost, localhostProfile: a}, supplementalGroupsPolicy: Merge, seLinuxChangePolicy: Recursive}
- at: [nodeSelector]
  values:
    - {kubernetes.io/arch: amd64, disk: ssd}
- at: [tolerations]
  values:
    - [{key: dedicated, operator: Equal, value: awx, effect: NoSchedule}]
    - [{operator: Exists}, {key: example.com/a, operator: Exists, effect: NoExecute, tolerationSeconds: 30}]
- at: [hostAliases]
  values:
    - [{ip: 192.0.2.1, hostnames: [db, db.example.com]}, {ip: '2001:db8::1', hostnames: [six]}]
- at: [topologySpreadConstraints]
  values:
    - - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, minDomains: 2, nodeTaintsPolicy: Honor}
      - {maxSkew: 2, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway, labelSelector: {matchLabels: {a: b}}, matchLabelKeys: [c]}
- at: [affinity]
  values:
    - nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
            - matchExpressions: [{key: zone, operator: In, values: [a, b]}, {key: cores, operator: Gt, values: ['4']}]
              matchFields: [{key: metadata.name, operator: NotIn, values: [node-1]}]
    - nodeAffinity:
        preferredDuringSchedulingIgnoredDuringExecution:
          - {weight: 10, preference: {matchExpressions: [{key: disk, operator: Exists}, {key: a, operator: NotIn, values: [b]}]}}
    - podAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          - topologyKey: zone
            labelSelector: {matchExpressions: [{key: a, operator: In, values: [b]}]}
            namespaces: [other]
            matchLabelKeys: [c]
            mismatchLabelKeys: [d]
    - podAntiAffinity:
        preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 100
            podAffinityTerm: {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {a: b}}, namespaceSelector: {}}
- kind: Deployment
  at: [spec, strategy]
  values:
    - {type: Recreate}
    - {type: RollingUpdate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 0}}
    - {rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}
- kind: Deployment
  at: [spec, template, metadata, annotations]
  values:
    - {example.com/a: b, controller.kubernetes.io/pod-deletion-cost: '10'}
    - {container.apparmor.security.beta.kubernetes.io/redis: runtime/default}
    - {seccomp.security.alpha.kubernetes.io/pod: localhost/a.json}
    - {scheduler.alpha.kubernetes.io/tolerations: '[{"operator": "Exists"}]'}
- kind: Service
  at: [metadata, annotations]
  values:
    - {service.beta.kubernetes.io/load-balancer-source-ranges: '192.0.2.0/24, 2001:db8::/32'}
    - {service.kubernetes.io/topology-mode: Auto, service.kubernetes.io/topology-aware-hints: Auto}
- kind: Service
  at: [spec, ports, '-']
  values:
    - {name: extra, port: 8443, protocol: TCP, targetPort: https}
    - {name: extra, port: 8443, nodePort: 30043}
- kind: Ingress
  at: [metadata, annotations]
  values:
    - {kubernetes.io/ingress.class: nginx, Example.com/a: b}
- kind: Ingress
  at: [spec, rules, '-']
  values:
    - host: '*.example.com'
      http: {paths: [{path: /a, pathType: Exact, backend: {service: {name: a, port: {name: http}}}}]}
- kind: Ingress
  at: [spec, tls]
  values:
    - [{hosts: ['*.example.com', a.example.com], secretName: a}]
- kind: CronJob
  at: [spec, schedule]
  values: ['*/15 1-5 1,15 jan-jun mon', '0 2 ? * 0', '@daily', '@every 1h30m']
- kind: Secret
  at: []
  values:
    - {type: kubernetes.io/tls, data: {tls.crt: YQ==}, stringData: {tls.key: b}}
    - {type: kubernetes.io/dockerconfigjson, stringData: {.dockerconfigjson: '{"auths": {}}'}}
    - {type: kubernetes.io/dockercfg, data: {.dockercfg: e30=}}
    - {type: kubernetes.io/basic-auth, stringData: {username: a}}
    - {type: kubernetes.io/ssh-auth, data: {ssh-privatekey: YWJj}, immutable: true}
