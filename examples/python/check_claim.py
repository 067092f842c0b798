from citeproof_client import Client

report = Client().check("Northgate Ferries carried 2.4 million passengers in 2025.", sources=["ferries.md"])
print(report.verdict)
