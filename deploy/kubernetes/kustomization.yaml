# Copy secrets.env.example to secrets.env, fill it in, and run: kubectl apply -k deploy/kubernetes
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - deployment.yaml
  - service.yaml
  - disruption-budget.yaml
secretGenerator:
  - name: nimatron
    envs: [secrets.env]
images:
  # Add newName, with the registry that you pushed the image to.
  - name: nimatron-server
    newTag: 0.2.0
