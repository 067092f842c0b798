.PHONY: deploy-files validate-deploy test-deploy images compose-up

REGISTRY ?=
TAG ?= 0.1.0

# After changing a setting, a route or a dashboard.
deploy-files: install
	$(BIN)/python -m deploy.tools.generate

validate-deploy: install
	$(BIN)/python -m deploy.tools.validate

test-deploy: install
	$(BIN)/pytest -q -m deployment tests

images:
	for service in $(notdir $(wildcard services/*)) cli; do \
		docker build --build-arg SERVICE=$$service --tag $(if $(REGISTRY),$(REGISTRY)/)citeproof-$$service:$(TAG) . || exit; \
	done

compose-up:
	sh deploy/secrets.sh deploy/.env
	docker compose --file deploy/compose.yaml up --build --detach
