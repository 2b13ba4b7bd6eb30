/** Disks that one node mounts at a time, by provisioner or by the usual names of their classes. */
export const BLOCK =
  /\b(?:ebs|gp[23]|io[12]|rbd|block|cinder|pd\.csi|gce-pd|rwo|disk|azuredisk|managed-(?:csi|premium)|hcloud|hetzner|dobs|topolvm|lvm|iscsi|mayastor)\b/;

/** Others that also hand out an empty file system which only root may write to. */
const ROOT_OWNED = /\b(?:longhorn|vsphere|thin|cephfs|ceph-filesystem|linstor|piraeus|zfs)\b/;

export const WORLD_WRITABLE = /local-path|hostpath|\bnfs\b/;

export const isRootOwned = (provider: string): boolean => BLOCK.test(provider) || ROOT_OWNED.test(provider);
